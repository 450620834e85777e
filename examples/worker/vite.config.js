import { warploom } from "warploom/vite";

// Vite builds workers with plugins of their own.
export default { plugins: [warploom()], worker: { format: "es", plugins: () => [warploom()] } };
