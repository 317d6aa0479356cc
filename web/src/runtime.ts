// One instance of shale.wasm, and the functions that it imports. wasm/host.h is the other half.

type Exported = "free" | "calloc" | "web_enter" | "web_include_callback" | `shale_${string}`;

/** Answers the ShaleInclude at an address. It must not throw, since C would not clean up. */
export type IncludeHandler = (address: number) => boolean;

/** What heap_abandon() throws. It is no Error, so that no stack trace is collected. */
class Abandoned {
  readonly guard: number;

  constructor(guard: number) {
    this.guard = guard;
  }
}

export class Runtime {
  includeHandler: IncludeHandler = () => false;
  /** A trap has left C half way through its work, so this instance cannot be trusted. */
  isBroken = false;
  readonly #exports: WebAssembly.Exports;
  readonly #stackPointer: WebAssembly.Global;
  readonly #memory: WebAssembly.Memory;
  #bytes = new Uint8Array();
  #words = new Uint32Array();

  constructor(module: WebAssembly.Module) {
    const host = {
      catch: (guard: number) => this.#catch(guard),
      throw: (guard: number) => {
        throw new Abandoned(guard);
      },
      include: (_user: number, address: number) => this.includeHandler(address),
    };
    this.#exports = new WebAssembly.Instance(module, { host }).exports;
    this.#memory = this.#exports.memory as WebAssembly.Memory;
    this.#stackPointer = this.#exports.__stack_pointer as WebAssembly.Global;
  }

  /** All of the memory. When that grows, the old views become empty. */
  get bytes(): Uint8Array {
    if (!this.#bytes.length) this.#bytes = new Uint8Array(this.#memory.buffer);
    return this.#bytes;
  }

  get words(): Uint32Array {
    if (!this.#words.length) this.#words = new Uint32Array(this.#memory.buffer);
    return this.#words;
  }

  /** Calls a function that wasm/exports.txt lists. A bigint is for a 64-bit parameter. */
  call(name: Exported, ...values: (number | bigint)[]): number {
    const exported = this.#exports[name] as (...values: (number | bigint)[]) => number;
    try {
      return exported(...values);
    } catch (thrown) {
      if (!(thrown instanceof Abandoned)) this.isBroken = true;
      throw thrown;
    }
  }

  #catch(guard: number): void {
    const stackPointer = this.#stackPointer.value;
    try {
      this.call("web_enter", guard);
    } catch (thrown) {
      if (!(thrown instanceof Abandoned && thrown.guard === guard)) throw thrown;
      // The frames that were unwound have not given back their part of C's stack.
      this.#stackPointer.value = stackPointer;
    }
  }
}
