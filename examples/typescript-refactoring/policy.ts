export interface Policy {
  /** 0 means that a failed job is not tried again. */
  retries?: number;
  backoff: 'fixed' | 'doubling';
}
