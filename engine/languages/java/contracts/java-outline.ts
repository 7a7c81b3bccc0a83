import { firstLine, lastLine, loadGrammar, type SyntaxNode } from '../../../syntax/grammar';
import { readBlockComment } from '../../block-comments';
import { childrenOfType, fieldText, looksPure } from '../../contract-outlines';
import type { ContractOutline, DocPart, DocumentedFunction, Parameter, TypeOutline } from '../../contracts';
import { bareComment, statedExamples, withoutEntities } from '../../examples/stated-examples';
import { valueType } from '../../oracle-tree';
import { docCommentOf } from '../syntax/doc-comments';
import { parseJavaType } from './java-types';

const typeDeclarations = ['class_declaration', 'interface_declaration', 'enum_declaration', 'record_declaration'];

export async function outlineJava(path: string, text: string): Promise<ContractOutline> {
  return (await loadGrammar('java')).read(text, (root) => {
    const packageName = childrenOfType(root, 'package_declaration')[0]?.lastNamedChild?.text;
    const imports = childrenOfType(root, 'import_declaration').map((node) => {
      const names = node.text.replace(/^import\s+(static\s+)?|[\s;]/g, '').split('.');
      const name = names.pop() ?? '';
      return { local: name, name, module: names.join('.') };
    });
    const outline: ContractOutline = { path, packageName, imports, types: [], functions: [] };
    for (const node of childrenOfType(root, ...typeDeclarations)) readType(node, '', {}, outline);
    return outline;
  });
}

function readType(node: SyntaxNode, outer: string, inScope: Record<string, string>, outline: ContractOutline): void {
  const ownName = fieldText(node, 'name');
  const name = outer + ownName;
  const isInterface = node.type === 'interface_declaration';
  const supertypes = childrenOfType(node, 'superclass', 'super_interfaces', 'extends_interfaces')
    .flatMap((clause) => childrenOfType(clause, 'type_list')[0]?.namedChildren ?? clause.namedChildren)
    .map((each) => parseJavaType(each.text));
  const type = valueType('object', ownName, { text: name, declaredIn: outline.path });
  const isAbstract = isInterface || modifiersOf(node).has('abstract');
  const owner: TypeOutline = { name, type, supertypes, isAbstract, members: [] };
  outline.types.push(owner);
  const variables = { ...inScope, ...typeVariablesOf(node) };
  for (const component of parametersOf(node)) {
    owner.members.push({ ...component, parameters: [], isStatic: false, isPure: true, doc: '' });
  }
  const earlier = outline.functions.length;
  const body = node.childForFieldName('body')?.namedChildren ?? [];
  const components = node.type === 'record_declaration' ? parametersOf(node) : undefined;
  const isCanonical = (each: SyntaxNode) =>
    components !== undefined &&
    (each.type === 'compact_constructor_declaration' ||
      (each.type === 'constructor_declaration' && typesOf(parametersOf(each)) === typesOf(components)));
  if (components && !body.some(isCanonical) && !node.childForFieldName('parameters')?.hasError) {
    outline.functions.push(canonicalConstructor(node, undefined, owner, variables));
  }
  for (const child of body.flatMap((each) => (each.type === 'enum_body_declarations' ? each.namedChildren : [each]))) {
    const kind = child.type;
    if (typeDeclarations.includes(kind)) readType(child, `${name}.`, variables, outline);
    else if (child.hasError) continue;
    else if (isCanonical(child)) outline.functions.push(canonicalConstructor(node, child, owner, variables));
    else if (kind === 'enum_constant') {
      owner.members.push({ name: fieldText(child, 'name'), type, isStatic: true, isPure: true, doc: '' });
    } else if (kind === 'field_declaration' || kind === 'constant_declaration') readField(child, owner, isInterface);
    else if (/^(method|constructor)_declaration$/.test(kind)) {
      outline.functions.push(withExamples(readMethod(child, owner, isInterface, docOf(child), variables), child));
    }
  }
  // No test can name a private class, whatever its methods say.
  if (modifiersOf(node).has('private'))
    for (const each of outline.functions.slice(earlier)) each.visibility = 'private';
}

/** Java has no way to write a list out, and an example of an instance's method does not say which instance it means. */
function withExamples(method: DocumentedFunction, declaration: SyntaxNode): DocumentedFunction {
  const comment = method.isStatic ? docCommentOf(declaration) : undefined;
  const stated = comment
    ? statedExamples(withoutEntities(bareComment(comment.text)), comment.firstLine, method.qualifiedName)
    : [];
  return {
    ...method,
    examples: stated.filter(({ call, expected = '' }) => !/^[[{(]/.test(expected) && !/[(,]\s*[[{]/.test(call)),
  };
}

function docOf(declaration: SyntaxNode): DocPart[] {
  const comment = docCommentOf(declaration);
  return comment ? readBlockComment(comment.text, comment.firstLine, false) : [];
}

const typesOf = (parameters: Parameter[]) => parameters.map(({ type }) => type.name).join();

/** A record's header documents this constructor too, and stands for it where none is written. */
function canonicalConstructor(
  record: SyntaxNode,
  written: SyntaxNode | undefined,
  owner: TypeOutline,
  variables: Record<string, string>,
): DocumentedFunction {
  const doc = [...docOf(record), ...(written ? docOf(written) : [])];
  const read = readMethod(written ?? record, owner, false, doc, variables);
  const endLine = lastLine(written ?? record.childForFieldName('parameters') ?? record);
  return { ...read, parameters: parametersOf(record), endLine };
}

function readField(node: SyntaxNode, owner: TypeOutline, inInterface: boolean): void {
  const modifiers = modifiersOf(node);
  if (!inInterface && !modifiers.has('public')) return;
  for (const declarator of childrenOfType(node, 'variable_declarator')) {
    const type = parseJavaType(fieldText(node, 'type') + fieldText(declarator, 'dimensions'));
    const isStatic = inInterface || modifiers.has('static');
    owner.members.push({ name: fieldText(declarator, 'name'), type, isStatic, isPure: true, doc: '' });
  }
}

function readMethod(
  node: SyntaxNode,
  owner: TypeOutline,
  inInterface: boolean,
  doc: DocPart[],
  variables: Record<string, string>,
): DocumentedFunction {
  const name = fieldText(node, 'name');
  const modifiers = modifiersOf(node);
  const declared = (['public', 'protected', 'private'] as const).find((each) => modifiers.has(each));
  const isConstructor = node.type !== 'method_declaration';
  const body = fieldText(node, 'body');
  const method: DocumentedFunction = {
    name,
    qualifiedName: `${owner.name}.${name}`,
    owner: owner.type,
    role: isConstructor ? 'constructor' : 'function',
    isStatic: modifiers.has('static'),
    isAbstract: body === '' && !modifiers.has('native'),
    isAsync: false,
    visibility: declared ?? (inInterface ? 'public' : 'package'),
    parameters: parametersOf(node),
    result: parseJavaType(isConstructor ? 'void' : fieldText(node, 'type') + fieldText(node, 'dimensions')),
    typeVariables: { ...variables, ...typeVariablesOf(node) },
    doc,
    startLine: firstLine(node),
    endLine: lastLine(node),
  };
  if (method.visibility === 'public' && method.result.kind !== 'void') {
    owner.members.push({
      name,
      type: method.result,
      parameters: method.parameters.map(({ type }) => type),
      isStatic: method.isStatic,
      isPure: childrenOfType(node, 'throws').length === 0 && looksPure(name, body),
      doc: (doc.find(({ slot }) => slot === 'return') ?? doc[0])?.text ?? '',
    });
  }
  return method;
}

const modifiersOf = (node: SyntaxNode): Set<string> =>
  new Set(node.firstChild?.type === 'modifiers' ? node.firstChild.text.split(/\s+/) : []);

function parametersOf(node: SyntaxNode): Parameter[] {
  return childrenOfType(node.childForFieldName('parameters'), 'formal_parameter', 'spread_parameter').map((each) => {
    if (each.type === 'formal_parameter') {
      const type = parseJavaType(fieldText(each, 'type') + fieldText(each, 'dimensions'));
      return { name: fieldText(each, 'name'), type };
    }
    const [element = '', name = ''] = each.text.split('...');
    return { name: name.trim(), type: parseJavaType(`${element.trim()}[]`), passing: 'rest' };
  });
}

const typeVariablesOf = (node: SyntaxNode): Record<string, string> =>
  Object.fromEntries(
    childrenOfType(node.childForFieldName('type_parameters'), 'type_parameter').map((each) => [
      childrenOfType(each, 'type_identifier')[0]?.text ?? '',
      childrenOfType(each, 'type_bound')[0]?.firstNamedChild?.text ?? 'Object',
    ]),
  );
