/** The body with which the API server reports a failure. */
export interface Status {
  code?: number;
  message?: string;
  reason?: string;
  details?: { name?: string; causes?: { field?: string; message?: string }[] };
}

/** The API server refused a request. The message is the server's own. */
export class KubeError extends Error {
  readonly name = 'KubeError';
  readonly status: number;
  readonly reason?: string;
  readonly causes: { field?: string; message: string }[];
  /** The object that the server says the failure is about. */
  readonly objectName?: string;

  constructor({ code = 500, message, reason, details }: Status) {
    super(message || `The Kubernetes API answered with status ${code}`);
    this.status = code;
    this.reason = reason;
    this.objectName = details?.name;
    this.causes = (details?.causes ?? []).map(cause => ({
      field: cause.field,
      message: cause.message ?? '',
    }));
  }
}

/** The API server gave no answer. A write may still have been applied. */
export class UnreachableError extends Error {
  readonly name = 'UnreachableError';
}

/** Thrown by a queue's `process` when trying again cannot help. */
export class TerminalError extends Error {
  readonly name = 'TerminalError';
}

export function isKubeError(error: unknown): error is KubeError {
  return toError(error).name === 'KubeError';
}

/** The write was based on an old version of the object. */
export function isConflict(error: unknown): boolean {
  return hasStatus(error, 409) && !isAlreadyExists(error);
}

export function isAlreadyExists(error: unknown): boolean {
  return isKubeError(error) && error.reason === 'AlreadyExists';
}

export function isNotFound(error: unknown): boolean {
  return hasStatus(error, 404);
}

/** The cluster does not serve this type at all: its CRD is not installed. */
export function isUnknownType(error: unknown): boolean {
  return isKubeError(error) && error.status === 404 && !error.objectName;
}

export function isForbidden(error: unknown): boolean {
  return hasStatus(error, 403);
}

export function hasStatus(error: unknown, status: number): boolean {
  return isKubeError(error) && error.status === status;
}

/** Goes by shape, since `instanceof` fails for errors from another realm. */
export function toError(thrown: unknown): Error & { code?: unknown } {
  return typeof thrown === 'object' && thrown !== null && 'message' in thrown
    ? (thrown as Error)
    : new Error(String(thrown));
}
