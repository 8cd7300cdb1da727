// The main content of a session's current tab as Markdown, with its frames and PDFs in place.
import type { Deadline } from '../../core/deadline.js';
import { quote } from '../../core/text.js';
import type { Article, ArticleNode } from '../../observer/article.js';
import { warnOfGaps } from '../../observer/gaps.js';
import type { LinesRequest } from '../../observer/lines-request.js';
import type { FrameDocument } from '../frames/frame-document.js';
import { readShownPdf } from '../pdf/read-pdf.js';
import { type Walked, walkFrames } from '../query/frame-walk.js';
import { latestPdfs, noMatchOf } from '../query/search.js';
import type { Session } from '../session.js';
import { writeMarkdown } from './write-markdown.js';

/** A PDF says where its lines stand, and nothing of headings or lists. */
function nodesOfPdf(lines: readonly string[]): ArticleNode[] {
  return lines.map((line) => ({ kind: 'block', children: [line] }));
}

function fillFrames(nodes: readonly ArticleNode[], contentOf: (index: number) => ArticleNode[]): void {
  for (const node of nodes) {
    if (typeof node === 'string') continue;
    if (node.kind === 'frame') node.children = contentOf(node.index);
    else fillFrames(node.children, contentOf);
  }
}

/** The reply gets a warning if the lines are not the whole content. */
export async function readMarkdown(
  session: Session,
  { selector, within }: Pick<LinesRequest, 'selector' | 'within'>,
  deadline: Deadline,
): Promise<string[]> {
  const tab = session.requireTab();
  const scope = within === undefined ? undefined : session.refs.entryOf(within);
  const readFrom = (start: FrameDocument): Promise<Walked<Article>> => {
    const ask = async (document: FrameDocument, _: unknown, limit: Deadline): Promise<Article> => {
      await document.extend(ARTICLE_SCRIPT, limit);
      return document.call(limit, 'readArticle', document === start ? { selector, within: scope?.id } : {});
    };
    return walkFrames(tab, start, { ask, framesIn: ({ frames }) => frames }, deadline);
  };
  const { parts, gaps } = await tab.withDocument(deadline, (main) => readFrom(scope?.document ?? main));
  if (selector && !parts[0].answer.matched) throw noMatchOf(selector);
  for (const { document, answer } of parts) {
    if (!answer.gaps.some(({ kind }) => kind === 'pdf')) continue;
    const pdf = await readShownPdf(session, document, deadline);
    Object.assign(answer, { nodes: nodesOfPdf(pdf.lines), gaps: pdf.gaps });
  }
  const downloads = selector || scope ? [] : await latestPdfs(session, 'all', deadline);
  const text = warnOfGaps([
    ...gaps,
    ...[...parts.map(({ answer }) => answer), ...downloads].flatMap((each) => each.gaps),
  ]);
  if (text) session.notify({ kind: 'note', text });

  const contents = new Map(parts.map(({ path, answer }) => [path.at(-1), answer.nodes]));
  for (const { answer } of parts) fillFrames(answer.nodes, (index) => contents.get(answer.frames[index]) ?? []);
  const attached = downloads.flatMap(({ name, lines }): ArticleNode[] => [
    { kind: 'heading', rank: 1, children: [`Downloaded ${quote(name, 200)}`] },
    ...nodesOfPdf(lines),
  ]);
  return writeMarkdown([...parts[0].answer.nodes, ...attached], {
    redact: (words) => tab.options.secrets.redact(words),
    shown: (url) => tab.shown(url),
  });
}
