export interface LineSpan {
  startLine: number;
  endLine: number;
}
