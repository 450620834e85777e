import { warploom } from "warploom/vite";

export default { plugins: [warploom()] };
