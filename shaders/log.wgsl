// The records of `printf` and `assert`, which follow the header of the status buffer.

const STATUS_LOG_USED = 7u;
const STATUS_LOG = 12u;

// Gives the index of a new record with room for `words` after its length, or zero when the log is full.
fn log_reserve(words: u32) -> u32 {
  let room = arrayLength(&status) - STATUS_LOG;
  // Once the log is full nothing more is added, so that the count cannot wrap around.
  if (atomicLoad(&status[STATUS_LOG_USED]) > room) {
    return 0u;
  }
  let size = min(words, room) + 1u;
  let used = atomicAdd(&status[STATUS_LOG_USED], size);
  let fits = used + size <= room;
  if (used < room) {
    atomicStore(&status[STATUS_LOG + used], select(0u, size << 1u, fits));
  }
  return select(0u, STATUS_LOG + used, fits);
}

fn log_write(record: u32, index: u32, word: u32) {
  if (record != 0u) {
    atomicStore(&status[record + 1u + index], word);
  }
}

// Adds byte `index` of a text to the `word` that the last call gave.
fn log_byte(record: u32, index: u32, word: u32, byte: u32) -> u32 {
  let grown = select(word, 0u, index % 4u == 0u) | (byte << (8u * (index % 4u)));
  log_write(record, index / 4u, grown);
  return grown;
}

fn log_message(format: u32, argument_count: u32) -> u32 {
  let record = log_reserve(1u + 2u * argument_count);
  log_write(record, 0u, format);
  return record;
}

fn log_argument(record: u32, index: u32, bits: vec2u) {
  log_write(record, 1u + 2u * index, bits.x);
  log_write(record, 2u + 2u * index, bits.y);
}

// A message is printed only once it and all its texts are whole.
fn log_print(record: u32) -> bool {
  let whole = record != 0u && atomicLoad(&status[STATUS_LOG_USED]) <= arrayLength(&status) - STATUS_LOG;
  if (whole) {
    atomicOr(&status[record], 1u);
  }
  return whole;
}

// Steps through a format. Bit 0 of the state: within a conversion. Bit 1: a long one. Above them, the argument that
// this character takes: none, a word, two words, or a string.
fn printf_scan(state: u32, character: u32) -> u32 {
  if ((state & 1u) == 0u) {
    return u32(character == 37u);
  }
  switch (character) {
    case 42u: { // *
      return 5u;
    }
    case 32u, 35u, 39u, 43u, 45u, 46u, 104u: { // space # ' + - . h
      return state & 3u;
    }
    case 76u, 106u, 108u, 116u, 122u: { // L j l t z
      return 3u;
    }
    case 99u: { // c
      return 4u;
    }
    case 88u, 100u, 105u, 111u, 117u, 120u: { // X d i o u x
      return 4u + 2u * (state & 2u);
    }
    case 65u, 69u, 70u, 71u, 97u, 101u, 102u, 103u, 110u, 112u: { // A E F G a e f g n p
      return 8u;
    }
    case 115u: { // s
      return 12u;
    }
    default: {
      return u32(character - 48u < 10u);
    }
  }
}
