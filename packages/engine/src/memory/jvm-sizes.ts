/** What things take on a JVM's heap beyond their own bytes. `npm run parity -- heaps` checks the model against Spark. */
import { MiB, sum } from "../core/common/units.js";
import type { DataType } from "../core/data/types.js";

/** Spark's own objects, about 50 MiB before any query runs, and the room that the collector needs to work in. */
export const JVM_OWN_BYTES = 80 * MiB;
export const OWN_OBJECTS = { name: "Spark's own objects", bytes: JVM_OWN_BYTES } as const;

/** A binary row on its own is an object, a byte array and a place in a list. */
export const ROW_OBJECT_BYTES = 60;

/** In a linked list, its place is an object too. */
export const LINKED_ROW_BYTES = 80;

/** The `Row` that a collect makes of a binary row: an object, an array, and a box or a string for each field. */
export function userRowOverhead(types: readonly DataType[]): number {
  return 40 + sum(types.map((type) => 24 + innerOverhead(type)));
}

/** A struct is a `Row` too. A list is much the same, but its length is not known here, so it counts as one element. */
function innerOverhead(type: DataType): number {
  if (type.kind === "struct") return userRowOverhead(type.fields.map((field) => field.type));
  if (type.kind === "array") return userRowOverhead([type.element]);
  return type.kind === "map" ? userRowOverhead([type.key, type.value]) : 0;
}

/** A value in `collect_list` is a box, or else a wrapper and a byte array, with a place in a list. */
export function collectedValueOverhead(isFixedWidth: boolean): number {
  return isFixedWidth ? 24 : 56;
}

const ARRAY_HEADER = 16;

/** G1 divides the heap into some 2,048 regions, and gives whole ones to an array that would fill half of one. */
export function arrayOnHeap(bytes: number, heap: number): number {
  const region = Math.min(32 * MiB, Math.max(MiB, 2 ** Math.ceil(Math.log2(heap / 2048))));
  const size = ARRAY_HEADER + bytes;
  return size > region / 2 ? Math.ceil(size / region) * region : size;
}

/**
 * The free heap that one large array needs, for each of its bytes. G1 never moves such an array, so the gaps left by
 * its smaller predecessors, which add up to half of it, cannot be used.
 */
export const ROOM_FOR_A_LARGE_ARRAY = 1.5;

/**
 * The free heap that a list needs to become a row. The row's buffer starts at twice the list's slots, and doubles
 * until the values fit too. The last one needs twice its size, since the large arrays that are still in use may lie in
 * the middle of the free heap, and the gaps of its predecessors are too small for it.
 */
export function listRowBytes(bytes: number, values: number): number {
  const first = 2 * 8 * Math.max(1, values);
  const last = first * 2 ** Math.max(0, Math.ceil(Math.log2(bytes / first)));
  return 2 * last + (last - first);
}

/** Spark gives each open run a record buffer and two read-ahead buffers on the heap. */
export const HEAP_PER_OPEN_RUN = 3 * MiB;
