import * as vscode from 'vscode';
import { isMergeable, typeWords } from '../../engine/reports/clone-wording';
import type { CloneGroup, CloneMember } from '../../engine/reports/clones';
import { portablePath } from '../../engine/workspace/paths';
import { capabilities } from '../capabilities';
import { fileUri, folderOf, pathOf } from '../workspace/documents';
import type { EditTarget } from './edit-clones';
import type { Indexed, LiveIndex } from './live-index';
import { placeOf, type Target } from './places';

const mostNamed = 5;
const selector = capabilities.map(({ id: language }) => ({ language, scheme: 'file' }));

/** Shows what the index knows: a hint after each clone's first line, and a note on a copy that was edited alone. */
export function displayClones(index: LiveIndex): vscode.Disposable {
  const notes = vscode.languages.createDiagnosticCollection('inquest-clones');
  const indexedFor = ({ uri }: vscode.TextDocument) => index.all.find(({ cwd }) => cwd === folderOf(uri));
  return vscode.Disposable.from(
    notes,
    index.onChange(() => {
      notes.clear();
      notes.set(index.all.flatMap(driftNotes));
    }),
    vscode.languages.registerInlayHintsProvider(selector, {
      onDidChangeInlayHints: index.onChange,
      provideInlayHints: (document, range) => hintsIn(document, range, indexedFor(document)),
    }),
    vscode.languages.registerCodeActionsProvider(
      selector,
      {
        provideCodeActions: (document, range) => [
          ...comparisonsAt(document, range, indexedFor(document)),
          ...mergesAt(document, range, indexedFor(document)),
        ],
      },
      { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix, vscode.CodeActionKind.RefactorExtract] },
    ),
  );
}

const isIn = (document: vscode.TextDocument, { cwd }: Indexed) => {
  const file = portablePath(cwd, pathOf(document.uri));
  return ({ location }: CloneMember) => location.file === file;
};

function hintsIn(document: vscode.TextDocument, range: vscode.Range, indexed: Indexed | undefined): vscode.InlayHint[] {
  if (!indexed) return [];
  const isHere = isIn(document, indexed);
  return indexed.report.groups
    .flatMap((group) => [group, ...(group.parts ?? [])])
    .flatMap((group) =>
      group.members.filter(isHere).flatMap((member) => {
        const a = indexed.anchors.follow(placeOf(member));
        if (a.line > document.lineCount) return [];
        const { end } = document.lineAt(a.line - 1).range;
        return range.contains(end) ? hint(end, group, member, { cwd: indexed.cwd, a }, indexed.anchors) : [];
      }),
    );
}

function hint(
  position: vscode.Position,
  group: CloneGroup,
  member: CloneMember,
  target: Target,
  anchors: Indexed['anchors'],
): vscode.InlayHint {
  const others = group.members.filter((each) => each !== member);
  const label = new vscode.InlayHintLabelPart(`${others.length} clone${others.length === 1 ? '' : 's'}`);
  const named = others
    .slice(0, mostNamed)
    .map(({ name, location }) => `${name} (${location.file}:${location.startLine})`);
  const rest = others.length > mostNamed ? ` and ${others.length - mostNamed} more` : '';
  label.tooltip = `In a group of ${typeWords[group.type]}, with ${named.join(', ')}${rest}.`;
  const [twin] = others;
  if (group.unit === 'class') label.command = { title: 'Find Clones in Workspace', command: 'inquest.findClones' };
  else if (group.unit === 'block' && twin) {
    label.value += ` of the next ${member.location.endLine - member.location.startLine + 1} lines`;
    label.command = {
      title: 'Compare',
      command: 'inquest.compareFunctions',
      arguments: [{ ...target, b: anchors.follow(placeOf(twin)) }],
    };
  } else
    label.command = {
      title: 'Find Clones of This Function',
      command: 'inquest.findClonesOfFunction',
      arguments: [target],
    };
  return Object.assign(new vscode.InlayHint(position, [label]), { paddingLeft: true });
}

function driftNotes({ cwd, report }: Indexed): [vscode.Uri, vscode.Diagnostic[]][] {
  // The editor trims a range to the text of its line.
  const firstLine = ({ location: { startLine } }: CloneMember) =>
    new vscode.Range(startLine - 1, 0, startLine - 1, 999);
  return report.drifts.map(({ edited, twins, note }) => {
    const diagnostic = new vscode.Diagnostic(firstLine(edited), note, vscode.DiagnosticSeverity.Information);
    diagnostic.source = 'Inquest';
    diagnostic.relatedInformation = twins.slice(0, mostNamed).map((twin) => {
      const location = new vscode.Location(fileUri(cwd, twin.location.file), firstLine(twin));
      return new vscode.DiagnosticRelatedInformation(location, `${twin.name} was not edited`);
    });
    return [fileUri(cwd, edited.location.file), [diagnostic]];
  });
}

function comparisonsAt(document: vscode.TextDocument, range: vscode.Range, indexed: Indexed | undefined) {
  if (!indexed) return [];
  const { cwd, anchors, report } = indexed;
  const isHere = isIn(document, indexed);
  return report.drifts.flatMap(({ edited, twins }) => {
    const a = isHere(edited) ? anchors.follow(placeOf(edited)) : undefined;
    if (a?.line !== range.start.line + 1) return [];
    const follow = editAction(
      `Make the same edit in ${twins.length === 1 ? twins[0]?.name : `its ${twins.length} twins`}…`,
      vscode.CodeActionKind.QuickFix,
      { cwd, action: 'follow', members: [a] },
    );
    const comparisons = twins.slice(0, mostNamed).map((twin) => {
      const title = `Compare with its twin ${twin.name} in ${twin.location.file}`;
      const target: Target = { cwd, a, b: anchors.follow(placeOf(twin)) };
      const action = new vscode.CodeAction(title, vscode.CodeActionKind.QuickFix);
      action.command = { title, command: 'inquest.compareFunctions', arguments: [target] };
      return action;
    });
    return [...comparisons, follow];
  });
}

function mergesAt(
  document: vscode.TextDocument,
  range: vscode.Range,
  indexed: Indexed | undefined,
): vscode.CodeAction[] {
  if (!indexed) return [];
  const { cwd, anchors, report } = indexed;
  const groups = report.groups.flatMap((group) => group.parts ?? [group]).filter(isMergeable);
  return groups.flatMap(({ members }) => {
    const places = members.filter(isIn(document, indexed)).map((member) => anchors.follow(placeOf(member)));
    const own = places.find(({ line, endLine = line }) => line <= range.start.line + 1 && range.start.line < endLine);
    const title = `Merge with its ${members.length === 2 ? 'clone' : `${members.length - 1} clones`}…`;
    return own
      ? [editAction(title, vscode.CodeActionKind.RefactorExtract, { cwd, action: 'merge', members: [own] })]
      : [];
  });
}

function editAction(title: string, kind: vscode.CodeActionKind, target: EditTarget): vscode.CodeAction {
  const command = target.action === 'merge' ? 'inquest.mergeClones' : 'inquest.editTwins';
  return Object.assign(new vscode.CodeAction(title, kind), { command: { title, command, arguments: [target] } });
}
