// The little of Node that tune.mjs uses, so that checking its types needs no package.

declare module "node:process" {
  export const stdin: unknown;
}

declare module "node:readline" {
  export function createInterface(options: { input: unknown }): AsyncIterable<string>;
}
