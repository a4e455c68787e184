// These take most of a minute and no CPU, so they run side by side, and beside the other files.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { connect, researcher, sent, Team, until, VERSIONS } from "./harness/index.mjs";

/** Hosts cut a call off after this long, whatever progress it reports. */
const LIKE_A_HOST = { timeout: 60_000 };
const WITHIN_PROMISE = { timeout: 50_000 };

test("long calls", { concurrency: true }, async (t) => {
  const team = await Team.start(t);
  const cases = VERSIONS.flatMap((version) => [
    t.test(`a wait under ${version} ends as pending, and can be taken up`, async () => {
      const [li, zhang] = await Promise.all([
        team.member(`li-${version}`),
        team.member(`zhang-${version}`),
      ]);
      let mayAnswer = false;
      await team.serve(zhang, async (results) => {
        await until("the model's turn", () => mayAnswer, 170_000);
        return researcher(results);
      });
      const host = await connect(team.world, li, version);
      const question = { to: zhang.id, message: "What is the limit?" };
      const { request_id } = await host.call("send_message", { ...question, wait_seconds: 0 });
      const results = await Promise.all([
        host.call("send_message", { ...question, wait_seconds: 180 }, LIKE_A_HOST),
        host.call("wait_reply", { request_id }, LIKE_A_HOST),
      ]);
      for (const { status, message } of results) {
        assert.equal(status, "pending");
        assert.match(message, /Call wait_reply/);
      }
      mayAnswer = true;
      const { reply } = await host.call("wait_reply", { request_id: results[0].request_id });
      assert.equal(reply, `The limit is ${zhang.repository.limit}.`);
    }),

    t.test(`a file under ${version} outlasts its call, but not a cancel`, async () => {
      const [wang, zhao] = await Promise.all([
        team.member(`wang-${version}`),
        team.member(`zhao-${version}`),
      ]);
      const content = randomBytes(50_000).toString("hex");
      wang.repository.write("app.log", content);
      const listener = await team.listen(zhao);
      const host = await connect(team.world, wang, version);
      listener.signal("SIGSTOP");
      const transfers = (count) =>
        until(
          `${count} transfers`,
          async () => (await wang.json("transfers")).transfers.length === count,
        );

      const sending = host.call("send_file", { to: zhao.id, path: "app.log" }, LIKE_A_HOST);
      await transfers(1);
      const cancel = new AbortController();
      const unwanted = host.call(
        "send_file",
        { to: zhao.id, path: "paging.ts" },
        { signal: cancel.signal },
      );
      await transfers(2);
      cancel.abort();
      await assert.rejects(unwanted);
      await transfers(1);

      const { status, reason, request_id } = await sending;
      assert.deepEqual([status, reason], ["pending", "transferring"]);
      const look = await host.call("wait_reply", { request_id, timeout_seconds: 0 });
      assert.deepEqual([look.status, look.reason], ["pending", "transferring"]);
      listener.signal("SIGCONT");
      assert.equal((await host.call("wait_reply", { request_id })).status, "ok");
      const { messages } = await zhao.json("inbox");
      const { file } = messages.find(({ file }) => file.name === "app.log");
      assert.equal(readFileSync(file.saved_path, "utf8"), content);
    }),
  ]);
  const unanswered = t.test("under 2025-11-25, an open question ends with its call", async () => {
    const [sun, zhou] = await Promise.all([team.member("sun"), team.member("zhou")]);
    await team.listen(zhou);
    const host = await connect(team.world, sun, "2025-11-25");
    const withdrawals = [];
    host.user = (_, signal) => new Promise(() => withdrawals.push(signal));
    const results = await Promise.all([
      host.call("send_message", { to: zhou.id, message: "What is the limit?" }, WITHIN_PROMISE),
      host.call("send_file", { to: zhou.id, path: "paging.ts" }, WITHIN_PROMISE),
    ]);
    for (const { code, message } of results) {
      assert.equal(code, "not_confirmed");
      assert.match(message, /withdrawn/);
    }
    await until("both withdrawals", () => withdrawals.filter((each) => each.aborted).length === 2);
    assert.deepEqual(await sent(sun), []);
  });
  await Promise.all([...cases, unanswered]);
});
