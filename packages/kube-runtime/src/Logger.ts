/** What the runtime logs to. Backstage's `LoggerService` fits. */
export interface Logger {
  debug(message: string, meta?: LogFields): void;
  info(message: string, meta?: LogFields): void;
  warn(message: string, meta?: LogFields): void;
  error(message: string, meta?: LogFields): void;
}

export type LogFields = Record<string, string | number | boolean | undefined>;
