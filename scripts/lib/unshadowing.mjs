// A form's fields shadow its properties: with `<input name="children">`, `form.children` is that input. Any element
// that the observer meets may be a form, so the build rewrites each of its property reads.
import { parse } from 'acorn';
import { simple } from 'acorn-walk';

/** `this`, a literal and a name such as `Math` are never forms. */
function mayBeForm({ type, name }) {
  if (type === 'Identifier') return !/^[A-Z]/.test(name);
  return !/^(?:ThisExpression|Super|Literal|TemplateLiteral|ArrayExpression|ObjectExpression)$/.test(type);
}

function hasOptionalLink(node) {
  const before = node.type === 'MemberExpression' ? node.object : node.type === 'CallExpression' && node.callee;
  return Boolean(before) && (node.optional || hasOptionalLink(before));
}

/**
 * Rewrites `a.b`, `'b' in a` and `const { b } = a` to use `(a?.[key] ?? a)` in place of `a`. A pattern among a function's
 * parameters is left as it is. The test is written out at each read, where V8 makes it almost free; a shared function
 * would double the time that a long page takes.
 */
export function wrapPropertyReads(code, key) {
  const insertions = [];
  const wrap = (node) => {
    if (!mayBeForm(node)) return false;
    if (node.type === 'Identifier') insertions.push([node.start, '('], [node.end, `?.[${key}] ?? ${node.name})`]);
    else insertions.push([node.start, '(($object = ('], [node.end, `))?.[${key}] ?? $object)`]);
    return true;
  };
  simple(parse(code, { ecmaVersion: 'latest', sourceType: 'module' }), {
    MemberExpression({ object, property, computed, optional }) {
      if (computed || property.type === 'PrivateIdentifier' || !wrap(object)) return;
      // Brackets end an optional chain, so in `a?.b.c` the second link has to become optional too.
      if (!optional && hasOptionalLink(object)) insertions.push([code.lastIndexOf('.', property.start), '?']);
    },
    BinaryExpression: ({ operator, right }) => operator === 'in' && wrap(right),
    VariableDeclarator: ({ id, init }) => id.type === 'ObjectPattern' && init && wrap(init),
  });
  insertions.sort(([a], [b]) => a - b);
  const pieces = insertions.map(([at, text], index) => code.slice(insertions[index - 1]?.[0] ?? 0, at) + text);
  return `var $object;\n${pieces.join('')}${code.slice(insertions.at(-1)?.[0] ?? 0)}`;
}
