import { firstLine, lastLine, loadGrammar, type SyntaxNode } from '../../../syntax/grammar';
import type { TypedDocPart } from '../../block-comments';
import { childrenOfType, fieldText, looksPure } from '../../contract-outlines';
import type { ContractOutline, DocExample, DocumentedFunction, Parameter, TypeOutline } from '../../contracts';
import { statedExamples } from '../../examples/stated-examples';
import { valueType } from '../../oracle-tree';
import { readDocstring } from './docstrings';
import { doctestsIn } from './doctests';
import { parsePythonType, undeclared } from './python-types';

interface Owner {
  outline: TypeOutline;
  doc: TypedDocPart[];
  examples: DocExample[];
}

const blocks = ['if_statement', 'else_clause', 'elif_clause', 'try_statement', 'except_clause', 'block'];

export async function outlinePython(path: string, text: string): Promise<ContractOutline> {
  return (await loadGrammar('python')).read(text, (root) => {
    const outline: ContractOutline = { path, imports: [], types: [], functions: [] };
    readBlock(root, undefined, outline);
    return outline;
  });
}

function readBlock(block: SyntaxNode, owner: Owner | undefined, outline: ContractOutline): void {
  for (const whole of block.namedChildren) {
    const node = whole.childForFieldName('definition') ?? whole;
    const kind = node.type;
    if (blocks.includes(kind)) readBlock(node, owner, outline);
    else if (kind === 'class_definition') readClass(node, owner, outline);
    else if (whole.hasError) continue;
    else if (kind === 'function_definition') outline.functions.push(...readFunction(node, whole, owner));
    else if (kind === 'import_from_statement') {
      for (const each of node.childrenForFieldName('name')) {
        const [name = '', local = name] = each.text.split(/\s+as\s+/);
        outline.imports.push({ local, name, module: fieldText(node, 'module_name') });
      }
    } else if (kind === 'expression_statement' && owner) {
      const [, name, type = ''] = /^(\w+)\s*(?::([^=]*)|=)/.exec(node.text) ?? [];
      if (name) addField(owner.outline, name, parsePythonType(type), /^[A-Z_\d]+$/.test(name));
    }
  }
}

function readClass(node: SyntaxNode, outer: Owner | undefined, file: ContractOutline): void {
  const ownName = fieldText(node, 'name');
  const name = outer ? `${outer.outline.name}.${ownName}` : ownName;
  const bases = childrenOfType(node.childForFieldName('superclasses'), 'identifier', 'attribute', 'subscript');
  const type = valueType('object', ownName, { text: name, declaredIn: file.path });
  const outline = { name, type, supertypes: bases.map(({ text }) => parsePythonType(text)), members: [] };
  file.types.push(outline);
  const body = node.childForFieldName('body');
  if (!body) return;
  const { parts, examplesOf } = docOf(body);
  readBlock(body, { outline, doc: parts, examples: examplesOf(name) }, file);
}

function addField({ members }: TypeOutline, name: string, type = undeclared, isStatic = false): void {
  if (name.startsWith('_') || members.some((member) => member.name === name)) return;
  members.push({ name, type, isStatic, isPure: true, doc: '' });
}

function docOf(body: SyntaxNode): { parts: TypedDocPart[]; code: string; examplesOf(name: string): DocExample[] } {
  const first = body.firstNamedChild;
  const string = first?.type === 'expression_statement' ? first.firstNamedChild : undefined;
  if (string?.type !== 'string') return { parts: [], code: body.text, examplesOf: () => [] };
  const content = childrenOfType(string, 'string_content')[0]?.text ?? '';
  const line = firstLine(string);
  // Outside a raw string, an example's backslashes are written twice.
  const shown = /^r/i.test(string.text) ? content : content.replace(/\\([\\"'])/g, '$1');
  return {
    parts: readDocstring(content, line),
    code: body.text.slice(string.text.length).trim(),
    examplesOf: (name) => [
      ...doctestsIn(shown, line),
      ...statedExamples(shown.replace(/^[ \t]*(>>>|\.\.\.) .*/gm, ''), line, name),
    ],
  };
}

function readFunction(node: SyntaxNode, whole: SyntaxNode, owner: Owner | undefined): DocumentedFunction[] {
  const name = fieldText(node, 'name');
  const body = node.childForFieldName('body');
  const decorators = childrenOfType(whole, 'decorator').map(({ text }) => text.replace(/^@(\w+\.)*|\(.*/gs, ''));
  if (!body || decorators.some((each) => ['overload', 'setter', 'deleter'].includes(each))) return [];
  const { parts, code, examplesOf } = docOf(body);
  const isConstructor = owner !== undefined && name === '__init__';
  // A class's docstring often describes its constructor's arguments.
  const fromClass = isConstructor && parts.every(({ slot }) => slot === 'description') ? owner.doc : [];
  const all = [...fromClass.filter(({ slot }) => slot === 'param' || slot === 'throws'), ...parts];
  const returns = all.filter(({ slot }) => slot === 'return');
  // Several entries describe the parts of a tuple, and what a generator's text says is not about the generator.
  const isLazy = /^\s*yield\b/m.test(code);
  const doc = returns.length > 1 || isLazy ? all.filter(({ slot }) => slot !== 'return') : all;
  const hasReceiver = owner !== undefined && !decorators.includes('staticmethod');
  const parameters = parametersOf(node, doc).slice(hasReceiver ? 1 : 0);
  const written = fieldText(node, 'return_type') || (returns.length === 1 && returns[0]?.type) || '';
  const isGetter = decorators.some((each) => each.endsWith('property'));
  const qualifiedName = owner ? `${owner.outline.name}.${name}` : name;
  const target: DocumentedFunction = {
    name,
    qualifiedName,
    owner: owner?.outline.type,
    role: isConstructor ? 'constructor' : isGetter ? 'getter' : 'function',
    isStatic: !hasReceiver || decorators.includes('classmethod') || name === '__new__',
    isAbstract: decorators.includes('abstractmethod'),
    isAsync: node.firstChild?.type === 'async',
    visibility: /^_(?!_.*__$)/.test(name) ? 'private' : 'public',
    parameters,
    result: isLazy ? valueType('object', 'Generator') : parsePythonType(isConstructor ? 'None' : written),
    doc,
    examples: [...(isConstructor ? owner.examples : []), ...examplesOf(qualifiedName)],
    startLine: firstLine(whole),
    endLine: lastLine(whole),
  };
  if (owner) addMembers(owner.outline, target, code);
  return [target];
}

function addMembers(owner: TypeOutline, target: DocumentedFunction, code: string): void {
  const { name, role, result, parameters, doc, isStatic } = target;
  if (role === 'constructor') {
    for (const [, field = '', annotation, value] of code.matchAll(/^\s*self\.(\w+)\s*(?::([^=\n]+))?=\s*(.*)/gm)) {
      const given = parameters.find((each) => each.name === value)?.type;
      addField(owner, field, annotation ? parsePythonType(annotation) : (given ?? typeOfLiteral(value ?? '')));
    }
  }
  if (name === '__len__') owner.type.kind = 'collection';
  if (name.startsWith('_') || result.kind === 'void' || target.isAsync) return;
  const asks = result.kind === 'unknown' && /^(is|has|can)_/.test(name);
  owner.members.push({
    name,
    type: asks ? parsePythonType('bool') : result,
    parameters: role === 'getter' ? undefined : parameters.map(({ type }) => type),
    isStatic,
    isPure: role === 'getter' || looksPure(name, code),
    doc: (doc.find(({ slot }) => slot === 'return') ?? doc[0])?.text ?? '',
  });
}

function typeOfLiteral(text: string) {
  if (/^(True|False)$/.test(text)) return parsePythonType('bool');
  return parsePythonType({ '[]': 'list', '{}': 'dict', 'set()': 'set' }[text] ?? '');
}

function parametersOf(node: SyntaxNode, doc: TypedDocPart[]): Parameter[] {
  let afterStar = false;
  return (node.childForFieldName('parameters')?.namedChildren ?? []).flatMap((each): Parameter[] => {
    const [, stars, name] = /^(\*{0,2})([\p{L}\p{N}_]*)/u.exec(each.text) ?? [];
    const passing = afterStar ? 'keyword' : undefined;
    afterStar ||= stars === '*';
    if (!name) return [];
    const annotation = fieldText(each, 'type');
    const defaultValue = fieldText(each, 'value') || undefined;
    const documented = doc.find((part) => part.slot === 'param' && part.name === name)?.type;
    const type = parsePythonType(annotation || documented || '');
    if (stars === '*') return [{ name, type: valueType('list', 'tuple', { element: type }), passing: 'rest' }];
    if (stars) return [{ name, type: valueType('map', 'dict', { element: type }), passing: 'keyword-rest' }];
    return [{ name, type: defaultValue === 'None' ? { ...type, optional: true } : type, defaultValue, passing }];
  });
}
