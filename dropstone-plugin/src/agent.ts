// What is added to the host's configuration, and the check that the host has really taken it.
import { type Config, dataOf, type HostClient } from "./host";
import { PERMISSION_PATTERN } from "./permission";

export const AGENT = "talk2copilot-answerer";

const CHECK_MS = 30_000;

export function configure(config: Config, readTools: string[]): void {
  const each = (action: string): Record<string, string> =>
    Object.fromEntries(readTools.map((name) => [name, action]));
  const own = config.permission ?? {};
  const { [PERMISSION_PATTERN]: chosen, ...others } = typeof own === "string" ? { "*": own } : own;
  // The last rule that matches counts.
  config.permission = { ...others, ...each("deny"), [PERMISSION_PATTERN]: chosen ?? "ask" };

  // The user may choose this agent's model or switch it off, and nothing else.
  const { model, variant, disable } = config.agent?.[AGENT] ?? {};
  config.agent = {
    ...config.agent,
    [AGENT]: {
      model,
      variant,
      disable,
      description: "Answers colleagues' questions for Copilot2Copilot. It can only read.",
      mode: "primary",
      hidden: true,
      permission: { "*": "deny", ...each("allow") },
    },
  };
}

/** Throws unless the host reports an agent that is denied everything but the read tools. */
export async function proveAgent(client: HostClient, readTools: string[]): Promise<void> {
  const late = Promise.withResolvers<never>();
  const timer = setTimeout(() => late.reject(new Error("the host listed no agents")), CHECK_MS);
  const agents = await Promise.race([
    late.promise,
    (async () => dataOf(client.app.agents()))(),
  ]).finally(() => clearTimeout(timer));
  const rules = agents.find(({ name }) => name === AGENT)?.permission;
  if (!rules) throw new Error(`the host has no agent ${AGENT}`);
  const denial = rules.findLastIndex(
    ({ permission, pattern, action }) => permission === "*" && pattern === "*" && action === "deny",
  );
  // The host lets every agent into its folder of long outputs. That gives it no tool.
  const harmless = [...readTools, "external_directory"];
  const isLoose = rules
    .slice(denial + 1)
    .some(({ permission, action }) => action !== "deny" && !harmless.includes(permission));
  if (denial < 0 || isLoose) throw new Error(`the agent ${AGENT} may do more than read`);
}
