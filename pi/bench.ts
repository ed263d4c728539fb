// Times a tool call in the extension, the round trip to the engine included, against a call to cc-safety-net's
// library in the same Node. No command is run.
//
//   node bench.ts [CALLS.jsonl]     one {"command": …} on each line; needs Node 22.18 and ../bin/bulkhead

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import extension from "./damage-control-continue/index.ts";

const rounds = 5;
const minCalls = 2000;
const target = 10;

const typical = [
  "ls -la",
  "git status --short",
  "git diff HEAD~1 -- src/main.ts | head -80",
  'git add src/main.ts && git commit -m "Handle an empty list"',
  "git log --oneline -10",
  "npm test 2>&1 | tail -30",
  "cd src && npx tsc --noEmit",
  "go test ./... -run TestParse -count=1",
  "sed -n '1,60p' src/main.ts",
  'grep -rn "TODO" src --include="*.ts" | head',
  "find src -name '*.ts' | xargs wc -l",
  "cat package.json | jq .scripts",
  "mkdir -p build && cp src/main.ts build/",
  'for f in src/*.ts; do echo "== $f"; head -3 "$f"; done',
  "python3 -c 'import json; print(json.load(open(\"package.json\")))'",
  "gh pr view 12 --json title,body",
];

function readCommands(file: string | undefined): string[] {
  if (!file) return Array.from({ length: minCalls / typical.length }, () => typical).flat();
  const lines = readFileSync(file, "utf8").trim().split("\n");
  return lines.map((line) => JSON.parse(line).command);
}

/** Makes a scratch home with a small repository in it, and returns the repository. */
function makeProject(): string {
  const home = mkdtempSync(join(tmpdir(), "bulkhead-bench"));
  process.on("exit", () => rmSync(home, { recursive: true }));
  Object.assign(process.env, { HOME: home, XDG_STATE_HOME: join(home, "state") });
  const cwd = join(home, "project");
  mkdirSync(join(cwd, "src"), { recursive: true });
  for (const name of ["package.json", "src/main.ts", ".env"]) writeFileSync(join(cwd, name), "{}\n");
  execFileSync("git", ["init", "-q"], { cwd });
  return cwd;
}

type Handler = (event: object, ctx: object) => Promise<{ reason: string } | undefined>;

/** Loads the extension as a headless pi would, and returns its handler for tool calls. */
function loadExtension(cwd: string): (command: string) => ReturnType<Handler> {
  const handlers = new Map<string, Handler>();
  extension({ on: handlers.set.bind(handlers), appendEntry() {} } as unknown as ExtensionAPI);
  const ctx = { cwd, hasUI: false, ui: { setStatus() {} }, sessionManager: { getSessionId: () => "bench" } };
  const handler = handlers.get("tool_call") as Handler;
  return (command) => handler({ toolName: "bash", input: { command } }, ctx);
}

/** Returns the mean time of a call, in microseconds. */
async function time(commands: string[], check: (command: string) => unknown): Promise<number> {
  const start = performance.now();
  for (const command of commands) await check(command);
  return ((performance.now() - start) * 1000) / commands.length;
}

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

const commands = readCommands(process.argv[2]);
const cwd = makeProject();
const { checkCommand } = await import("cc-safety-net/api");
const bulkhead = loadExtension(cwd);

// A dead engine blocks quickly too, so first see that this one tells the two apart.
const fault = await bulkhead("ls");
if (fault || !(await bulkhead("cat .env"))) throw new Error(`the guard is not working: ${fault?.reason}`);

const ours: number[] = [];
const theirs: number[] = [];
for (let round = 0; round < rounds; round++) {
  ours.push(await time(commands, bulkhead));
  theirs.push(await time(commands, (command) => checkCommand({ command, cwd })));
}
const ratio = median(theirs) / median(ours);
console.log(
  `Node ${process.versions.node}, ${cpus()[0]?.model}; median of ${rounds} rounds of ${commands.length} calls`,
);
console.log(`bulkhead       ${median(ours).toFixed(0).padStart(6)} µs a call`);
console.log(`cc-safety-net  ${median(theirs).toFixed(0).padStart(6)} µs a call`);
console.log(`ratio          ${ratio.toFixed(1).padStart(6)} (target: ${target} or more)`);
process.exitCode = ratio >= target ? 0 : 1;
