import { checkCase, describeDevice, type Reply, type Request } from "./check.ts";

addEventListener("message", async ({ data }: MessageEvent<Request>) => {
  const reply: Reply = await (data.testCase ? checkCase(data, data.testCase) : describeDevice(data)).then(
    (lines) => ({ lines }),
    (error) => ({ error: String(error) }),
  );
  postMessage(reply);
});
