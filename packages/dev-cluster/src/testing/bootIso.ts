import { spawn } from 'node:child_process';
import { stripVTControlCharacters } from 'node:util';

const UEFI_FIRMWARE = '/usr/share/ovmf/OVMF.fd';
const KEPT_CHARACTERS = 1 << 20;

export type BootOptions = {
  /** What the serial console must show; of a list, every item. */
  expect: string | RegExp | (string | RegExp)[];
  /** Default: bios. */
  firmware?: 'bios' | 'uefi';
  /** Default: eight minutes, since the processor may be emulated. */
  timeoutMs?: number;
};

/** Boots an ISO in QEMU, without a network, until the console shows `expect`. Gives the console's text. */
export function bootIso(
  path: string,
  { expect, firmware = 'bios', timeoutMs = 480_000 }: BootOptions,
): Promise<string> {
  const qemu = spawn(
    'qemu-system-x86_64',
    [
      ...'-machine q35 -accel tcg -m 1024 -nic none -no-reboot'.split(' '),
      ...'-display none -monitor none -serial stdio -boot d'.split(' '),
      ...(firmware === 'uefi' ? ['-bios', UEFI_FIRMWARE] : []),
      ...['-cdrom', path],
    ],
    { stdio: ['ignore', 'pipe', 'pipe'], timeout: timeoutMs },
  );
  let output = '';
  const shown = (): string => stripVTControlCharacters(output);
  const missing = (): (string | RegExp)[] => {
    const text = shown();
    return [expect]
      .flat()
      .filter(one =>
        typeof one === 'string' ? !text.includes(one) : text.search(one) < 0,
      );
  };
  const onText = (text: string): void => {
    output = (output + text).slice(-KEPT_CHARACTERS);
    if (missing().length === 0) qemu.kill('SIGKILL');
  };
  qemu.stdout.setEncoding('utf8').on('data', onText);
  qemu.stderr.setEncoding('utf8').on('data', onText);

  return new Promise((resolve, reject) => {
    qemu.on('error', error =>
      reject(new Error(`Could not start QEMU: ${error.message}`)),
    );
    qemu.on('close', () => {
      if (missing().length === 0) {
        resolve(shown());
        return;
      }
      const ending = qemu.killed
        ? `${timeoutMs / 1000} s passed`
        : 'QEMU ended';
      reject(
        new Error(
          `${ending} before the console showed ${missing().join(' and ')}:\n${shown().slice(-4000)}`,
        ),
      );
    });
  });
}
