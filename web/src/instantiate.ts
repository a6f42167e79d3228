import type { Create } from "./core.js";
import createMirrorCore, { type MirrorCore } from "./mirror.js";

export function instantiate<T>(create: Create<T>, module: WebAssembly.Module): Promise<T> {
  return new Promise((resolve, reject) => {
    create({
      instantiateWasm: (imports, receive) =>
        void WebAssembly.instantiate(module, imports).then(receive).catch(reject),
    }).then(resolve, reject);
  });
}

export function instantiateMirror(module: WebAssembly.Module): Promise<MirrorCore> {
  return instantiate(createMirrorCore, module);
}
