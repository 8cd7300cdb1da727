// A form's fields shadow its properties: with `<input name="children">`, `form.children` is that input. Any element
// that the observer meets may be a form, so the build sends each of its property reads through one function.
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
 * Rewrites `a.b`, `'b' in a` and `const { b } = a` to use `wrapper(a)` in place of `a`. A pattern among a function's
 * parameters is left as it is.
 */
export function wrapPropertyReads(code, wrapper) {
  const insertions = [];
  const wrap = (node) => {
    if (!mayBeForm(node)) return false;
    insertions.push([node.start, `(${wrapper}((`], [node.end, ')))']);
    return true;
  };
  simple(parse(code, { ecmaVersion: 'latest', sourceType: 'module' }), {
    MemberExpression({ object, property, computed, optional }) {
      if (computed || property.type === 'PrivateIdentifier' || !wrap(object)) return;
      // The call ends an optional chain, so `a?.b.c` has to become `wrapper(a?.b)?.c`.
      if (!optional && hasOptionalLink(object)) insertions.push([code.lastIndexOf('.', property.start), '?']);
    },
    BinaryExpression: ({ operator, right }) => operator === 'in' && wrap(right),
    VariableDeclarator: ({ id, init }) => id.type === 'ObjectPattern' && init && wrap(init),
  });
  insertions.sort(([a], [b]) => a - b);
  const pieces = insertions.map(([at, text], index) => code.slice(insertions[index - 1]?.[0] ?? 0, at) + text);
  return pieces.join('') + code.slice(insertions.at(-1)?.[0] ?? 0);
}
