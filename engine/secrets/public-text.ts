const mostCharacters = 32 * 1024 * 1024;

/** What is in plain sight anyway: the project's paths, and its source that is not ignored. Read only when asked. */
export class PublicText {
  private paths: string | undefined;
  private source: string | undefined;
  private readonly answers = new Map<string, boolean>();

  constructor(
    private readonly places: string[] = [],
    private readonly files: string[] = [],
    private readonly textsOf: (path: string) => string[] = () => [],
  ) {}

  isInPath(text: string): boolean {
    this.paths ??= this.places.join('\n').replaceAll('\\', '/');
    return this.paths.includes(text.replace(/\\+/g, '/'));
  }

  isInSource(text: string): boolean {
    this.source ??= this.readSource();
    const answer = this.answers.get(text) ?? this.source.includes(text);
    this.answers.set(text, answer);
    return answer;
  }

  private readSource(): string {
    let source = '';
    for (const file of this.files) if (source.length < mostCharacters) source += `${this.textsOf(file).join('\n')}\n`;
    return source;
  }
}
