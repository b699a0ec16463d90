import type {
  Run,
  RunTarget,
  Trigger,
} from '@slipway/backstage-plugin-slipway-common';
import type { Translate } from './hooks/useT';

const SIZE_UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB'];

export function formatDuration(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000));
  const minutes = Math.floor(seconds / 60);
  if (minutes === 0) return `${seconds}s`;
  return minutes < 60
    ? `${minutes}m ${seconds % 60}s`
    : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

export function formatSize(bytes: number): string {
  const power = Math.min(
    Math.floor(Math.log2(bytes || 1) / 10),
    SIZE_UNITS.length - 1,
  );
  return `${(bytes / 1024 ** power).toFixed(power === 0 ? 0 : 1)} ${SIZE_UNITS[power]}`;
}

/** The architecture comes last, since it is what targets usually share. */
export function formatTarget({
  architecture,
  revision,
  ...rest
}: RunTarget): string {
  const values = [
    ...Object.values(rest),
    ...(revision ? [`@ ${revision}`] : []),
  ].join(' ');
  return architecture ? `${values} (${architecture})` : values;
}

export function formatTrigger(t: Translate, trigger?: Trigger): string {
  if (!trigger) return '';
  return trigger.by
    ? trigger.by.replace(/^user:(default\/)?/, '')
    : t(`trigger.${trigger.reason}`);
}

export function titleOf({
  build,
  number,
  name,
}: Pick<Run, 'build' | 'number' | 'name'>): string {
  return number ? `${build.name} #${number}` : name;
}

/** The backend's own words, without "Request failed with 403". */
export function messageOf(error: Error): string {
  return (
    (error.name === 'ResponseError' && (error.cause as Error)?.message) ||
    error.message
  );
}

/** Whether asking again could give another answer. */
export function mayPass(error: Error): boolean {
  const { statusCode } = error as { statusCode?: number };
  return statusCode === undefined || ![400, 403, 404].includes(statusCode);
}

/** Sending the same request twice, as after a lost answer, must start one run. */
export function newIdempotencyKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}
