// The arguments and handles of one call to the library, in the module's memory.
//
// The module exports the C API of include/shale/ itself, whose layout is promised for good. On
// wasm32 a pointer, a size_t and an enum are each one 32-bit word.

import { ShaleError } from "./error.ts";
import type { Runtime } from "./runtime.ts";

const WORD = 4;
const ALIGNMENT = 8;
const BLOCK_SIZE = 1024;
const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** A struct's words in order. The keys are for the reader alone. */
type Fields = Record<string, number>;

export interface Span {
  address: number;
  length: number;
}

export class Scope {
  readonly runtime: Runtime;
  readonly #cleanups: (() => void)[] = [];
  #next = 0;
  #blockEnd = 0;

  constructor(runtime: Runtime) {
    this.runtime = runtime;
  }

  /** Cleanups run when the scope closes, the latest first. */
  defer(cleanup: () => void): void {
    this.#cleanups.push(cleanup);
  }

  close(): void {
    if (this.runtime.isBroken) return;
    for (const cleanup of this.#cleanups.reverse()) cleanup();
  }

  /** Zeroed memory, aligned to 8 bytes. Small pieces are cut from a block, to save calls. */
  allocate(length: number): number {
    const size = Math.ceil(length / ALIGNMENT) * ALIGNMENT || ALIGNMENT;
    if (size > BLOCK_SIZE) return this.#newBlock(size);
    if (size > this.#blockEnd - this.#next) {
      this.#next = this.#newBlock(BLOCK_SIZE);
      this.#blockEnd = this.#next + BLOCK_SIZE;
    }
    this.#next += size;
    return this.#next - size;
  }

  #newBlock(size: number): number {
    const address = size < 2 ** 31 ? this.runtime.call("calloc", size, 1) : 0;
    if (!address) throw new ShaleError("memory", "out of memory");
    this.defer(() => this.runtime.call("free", address));
    return address;
  }

  /** A view, which lasts only until the memory next grows. */
  bytes({ address, length }: Span): Uint8Array {
    return this.runtime.bytes.subarray(address, address + length);
  }

  word(address: number, index = 0): number {
    return this.runtime.words[address / WORD + index] as number;
  }

  setWords(address: number, index: number, words: readonly number[]): void {
    this.runtime.words.set(words, address / WORD + index);
  }

  copyBytes(data: ArrayBufferView): number {
    const address = this.allocate(data.byteLength);
    this.runtime.bytes.set(new Uint8Array(data.buffer, data.byteOffset, data.byteLength), address);
    return address;
  }

  /** As UTF-8, with a NUL after it. */
  copyText(text: string): Span {
    const address = this.allocate(text.length + 1);
    const { read, written } = encoder.encodeInto(
      text,
      this.bytes({ address, length: text.length }),
    );
    if (read === text.length) return { address, length: written };
    // It is not ASCII, so it needs more room.
    const bytes = encoder.encode(`${text}\0`);
    return { address: this.copyBytes(bytes), length: bytes.length - 1 };
  }

  /** A C string, or NULL for undefined. */
  string(text: string | undefined): number {
    return text === undefined ? 0 : this.copyText(text).address;
  }

  array(words: readonly number[]): number {
    const address = this.allocate(WORD * words.length);
    this.setWords(address, 0, words);
    return address;
  }

  /** A struct that starts with `size`, which is put before the fields. Later ones are zero. */
  struct(fields: Fields): number {
    const words = Object.values(fields);
    return this.array([WORD * (words.length + 1), ...words]);
  }

  readString(address: number): string {
    const length = this.runtime.bytes.indexOf(0, address) - address;
    return decoder.decode(this.bytes({ address, length }));
  }

  /** Room for a ShaleText. */
  newText(): number {
    return this.allocate(2 * WORD);
  }

  spanOf(text: number): Span {
    return { address: this.word(text, 0), length: this.word(text, 1) };
  }

  readText(text: number): string {
    return decoder.decode(this.bytes(this.spanOf(text)));
  }

  readJsonLines<Item>(text: number): Item[] {
    const lines = this.readText(text).split("\n");
    return lines.filter(Boolean).map((line) => JSON.parse(line));
  }
}
