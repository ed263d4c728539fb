// Gives cc-safety-net's library each {"command": …} line of standard input, and prints how many nanoseconds each took.
// The argument is the folder that it was installed in. No command is run.

import { createInterface } from "node:readline";

const { checkCommand } = await import(`${process.argv[2]}/node_modules/cc-safety-net/dist/api.js`);
for await (const line of createInterface({ input: process.stdin })) {
  const call = { command: JSON.parse(line).command, cwd: process.cwd() };
  const start = process.hrtime.bigint();
  checkCommand(call);
  console.log(String(process.hrtime.bigint() - start));
}
