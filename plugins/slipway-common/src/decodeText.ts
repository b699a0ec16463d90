import { InputError } from '@backstage/errors';

/** UTF-8, or the UTF-16 that PowerShell writes. Throws for any other bytes. */
export function decodeText(bytes: Uint8Array): string {
  const encoding =
    { '255,254': 'utf-16le', '254,255': 'utf-16be' }[
      bytes.subarray(0, 2).join()
    ] ?? 'utf-8';
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    if (!text.includes('\0')) return text;
  } catch {
    // Told below.
  }
  throw new InputError(
    'The text is neither UTF-8 nor UTF-16 with a byte order mark. Save it as UTF-8.',
  );
}
