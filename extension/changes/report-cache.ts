/** Keeps the reports that were used last. */
export class ReportCache<Report> {
  private readonly entries = new Map<string, { path: string; report: Report }>();

  constructor(private readonly capacity = 50) {}

  get(path: string, key: string): Report | undefined {
    const report = this.entries.get(`${key} ${path}`)?.report;
    if (report !== undefined) this.set(path, key, report);
    return report;
  }

  set(path: string, key: string, report: Report): void {
    this.entries.delete(`${key} ${path}`);
    this.entries.set(`${key} ${path}`, { path, report });
    for (const oldest of [...this.entries.keys()].slice(0, -this.capacity)) this.entries.delete(oldest);
  }

  /** Other files may import the one that has changed. Its own reports are keyed by its text, and still hold. */
  keepOnly(path: string | undefined): void {
    for (const [key, entry] of this.entries) if (entry.path !== path) this.entries.delete(key);
  }
}
