/** One save comes as several events, and an automatic one may be followed by more typing. */
export const pauseMilliseconds = { afterSave: 20, afterAutoSave: 1500 };

/** What each file read before its latest save. Saves that were never judged, as in an auto-save burst, do not count. */
export class SaveHistory {
  private readonly files = new Map<string, { before: string; latest: string }>();

  saved(path: string, text: string): void {
    const latest = this.files.get(path)?.latest;
    if (latest !== text) this.files.set(path, { before: latest ?? text, latest: text });
  }

  /** The save that `text` followed. */
  before(path: string, text: string): string | undefined {
    const file = this.files.get(path);
    return file?.latest === text ? file.before : file?.latest;
  }

  forget(path: string): void {
    this.files.delete(path);
  }
}
