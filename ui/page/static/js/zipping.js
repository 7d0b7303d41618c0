// Packs files into a zip without compressing them, so that a folder travels as one upload.

const UTF8_NAMES = 0x800;
const FIRST_DAY = 0x21;
const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, byte) => {
  let value = byte;
  for (let bit = 0; bit < 8; bit++) value = value & 1 ? 0xedb88320 ^ (value >>> 1) : value >>> 1;
  return value;
});

/** @param {Blob} content */
async function checksum(content) {
  const bytes = new Uint8Array(await content.arrayBuffer());
  let crc = -1;
  for (let at = 0; at < bytes.length; at++) crc = CRC_TABLE[(crc ^ bytes[at]) & 0xff] ^ (crc >>> 8);
  return ~crc;
}

/** A zip's headers are little-endian. @param {number[]} values */
const shorts = (...values) => Uint16Array.from(values);
/** @param {number[]} values */
const longs = (...values) => Uint32Array.from(values);

/** @param {Map<string, Blob>} files By path. */
export async function zip(files) {
  const [members, directory] = [/** @type {Blob[]} */ ([]), /** @type {BlobPart[]} */ ([])];
  let offset = 0;
  for (const [path, content] of files) {
    const name = new TextEncoder().encode(path);
    const about = [shorts(20, UTF8_NAMES, 0, 0, FIRST_DAY), longs(await checksum(content), content.size, content.size), shorts(name.length, 0)];
    const member = new Blob([longs(0x04034b50), ...about, name, content]);
    directory.push(longs(0x02014b50), shorts(20), ...about, shorts(0, 0, 0), longs(0, offset), name);
    members.push(member);
    offset += member.size;
  }
  const listing = new Blob(directory);
  return new Blob([...members, listing, longs(0x06054b50), shorts(0, 0, files.size, files.size), longs(listing.size, offset), shorts(0)]);
}
