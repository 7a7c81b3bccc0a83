/** From 0 to 1: high for code that most of the failing tests run and few passing ones do. */
export const ochiai = (failed: number, passed: number, failures: number): number =>
  failed === 0 ? 0 : failed / Math.sqrt(failures * (failed + passed));
