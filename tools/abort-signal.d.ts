/** Node.js 16 has these methods, but its type declarations lack them. */
interface AbortSignal {
  addEventListener(type: string, listener: () => void): void;
  removeEventListener(type: string, listener: () => void): void;
}
