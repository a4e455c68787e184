// Copilot's two roles, a chat participant and a model provider. The model itself is in the test.
const { randomUUID } = require("node:crypto");
const { connect } = require("node:net");
const vscode = require("vscode");
const { link } = require("./link.js");

const MAX_ROUNDS = 50;
const ROLES = { 1: "user", 2: "assistant", 3: "system" };
const { LanguageModelChatMessage: Message, LanguageModelTextPart: Text } = vscode;
const { LanguageModelToolCallPart: ToolCall, LanguageModelToolResultPart: ToolResult } = vscode;

const ofType = (parts, type) => parts.filter((part) => part instanceof type);
const textOf = (parts) =>
  ofType(parts, Text)
    .map((part) => part.value)
    .join("");
const describeTool = ({ name, description, inputSchema }) => ({ name, description, inputSchema });

function describeMessage({ role, content }) {
  return {
    role: ROLES[role],
    text: textOf(content),
    toolCalls: ofType(content, ToolCall).map(({ callId, name, input }) => ({
      callId,
      name,
      input,
    })),
    toolResults: ofType(content, ToolResult).map((part) => ({
      callId: part.callId,
      text: textOf(part.content),
    })),
  };
}

function modelProvider(test) {
  const ids = process.env.STAND_IN_MODELS.split(",");
  return {
    provideLanguageModelChatInformation: () =>
      ids.map((id, index) => ({
        id,
        name: id,
        family: id,
        version: "1",
        maxInputTokens: 128_000,
        maxOutputTokens: 16_000,
        capabilities: { toolCalling: true },
        isDefault: index === 0,
        isUserSelectable: true,
        requiresAuthorization: true,
      })),
    provideTokenCount: async (_model, text) => Math.ceil(JSON.stringify(text).length / 4),
    async provideLanguageModelChatResponse(model, messages, options, progress) {
      const { text, toolCalls = [] } = await test("model", {
        messages: messages.map(describeMessage),
        tools: (options.tools ?? []).map(describeTool),
        model: model.id,
        caller: options.requestInitiator,
      });
      if (text) progress.report(new Text(text));
      for (const { name, input = {} } of toolCalls) {
        progress.report(new ToolCall(randomUUID(), name, input));
      }
    },
  };
}

async function invoke({ name, input }, tools, request, token) {
  // VS Code only reports which tools are off. It is Copilot that refuses them.
  if (!tools.some((tool) => tool.name === name)) return { error: `The tool ${name} is off` };
  try {
    const { toolInvocationToken } = request;
    const { content } = await vscode.lm.invokeTool(name, { input, toolInvocationToken }, token);
    return { result: textOf(content) };
  } catch (error) {
    return { error: error.message };
  }
}

async function toolLoop(request, tools, stream, token, turn, report) {
  const messages = [Message.User(request.prompt)];
  for (let round = 0; round < MAX_ROUNDS; round++) {
    if (token.isCancellationRequested) throw new vscode.CancellationError();
    const response = await request.model.sendRequest(messages, { tools }, token);
    const parts = await Array.fromAsync(response.stream);
    turn.text += textOf(parts);
    stream.markdown(textOf(parts));
    const calls = ofType(parts, ToolCall);
    if (calls.length === 0) return;

    const results = [];
    for (const { callId, name, input } of calls) {
      const call = { name, input };
      turn.calls.push(call);
      await report();
      Object.assign(call, await invoke(call, tools, request, token));
      await report();
      results.push(new ToolResult(callId, [new Text(call.result ?? call.error)]));
    }
    messages.push(Message.Assistant(parts), Message.User(results));
  }
  throw new Error(`The scripted model still calls tools after ${MAX_ROUNDS} rounds`);
}

function participant(test) {
  return async (request, context, stream, token) => {
    const tools = [...request.tools].filter(([, on]) => on).map(([tool]) => describeTool(tool));
    const turn = {
      id: randomUUID(),
      prompt: request.prompt,
      agent: request.modeInstructions2?.name,
      instructions: request.modeInstructions2?.content,
      historyLength: context.history.length,
      tools: Object.fromEntries([...request.tools].map(([tool, on]) => [tool.name, on])),
      references: request.references.map(({ id, value }) => ({
        id,
        path: (value?.uri ?? value)?.fsPath,
        lines: value?.range && `${value.range.start.line + 1}-${value.range.end.line + 1}`,
      })),
      calls: [],
      text: "",
      done: false,
    };
    const report = () => test("turn", turn);
    await report();
    try {
      await toolLoop(request, tools, stream, token, turn, report);
    } catch (error) {
      turn.error = error.message;
    }
    turn.done = true;
    await report();
    return turn.error ? { errorDetails: { message: turn.error } } : {};
  };
}

exports.activate = (context) => {
  const test = link(connect(Number(process.env.STAND_IN_PORT), "127.0.0.1"), {
    evaluate: ({ source, args }) => new Function(`return (${source})`)()(vscode, ...args),
  });
  context.subscriptions.push(
    vscode.lm.registerLanguageModelChatProvider("copilot", modelProvider(test)),
    vscode.chat.createChatParticipant("stand-in.chat", participant(test)),
  );
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  const workspace = vscode.workspace.workspaceFile?.fsPath;
  // Chat offers a provider's models only after someone has asked for them. That call waits for
  // this activation, so it must not be awaited here.
  vscode.lm
    .selectChatModels({ vendor: "copilot" })
    .then(() => test("hello", { pid: process.pid, folder, workspace }));
};
