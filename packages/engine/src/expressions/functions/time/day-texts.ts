import { type ByteSink, Bytes, copyBytes, NO_BYTES } from "../../../core/data/bytes.js";

/** About 45 years of days have a slot each. */
const SLOTS = 2 ** 14;
/** A slot holds its day, the length of its text, and the text. */
const [LENGTH, TEXT, SLOT_BYTES] = [4, 8, 32];
/** A few rows are not worth the table. */
const PRINTS_BEFORE_TABLE = 1000;

/** Remembers how recent days were printed. However many rows a column has, it has few days. */
export class DayTexts {
  private slots = NO_BYTES;
  private prints = 0;

  /** False if the day's text is not known. */
  append(sink: ByteSink, day: number): boolean {
    const { slots } = this;
    const slot = SLOT_BYTES * (day & (SLOTS - 1));
    if (slots === NO_BYTES || slots.view.getInt32(slot, true) !== day) return false;
    const length = slots.u8[slot + LENGTH];
    sink.append(slots, slot + TEXT, length);
    return length > 0;
  }

  /** The day's text is what the sink holds from `start` on. */
  remember(sink: ByteSink, start: number, day: number): void {
    const length = sink.size - start;
    if (length > SLOT_BYTES - TEXT || ++this.prints < PRINTS_BEFORE_TABLE) return;
    if (this.slots === NO_BYTES) this.slots = new Bytes(new ArrayBuffer(SLOTS * SLOT_BYTES));
    const slot = SLOT_BYTES * (day & (SLOTS - 1));
    this.slots.view.setInt32(slot, day, true);
    this.slots.u8[slot + LENGTH] = length;
    copyBytes(sink.bytes, start, this.slots, slot + TEXT, length);
  }
}
