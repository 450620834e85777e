import { type TranslationRequest, translate } from "./translate.ts";

addEventListener("message", ({ data }: MessageEvent<TranslationRequest>) => postMessage(translate(data)));
