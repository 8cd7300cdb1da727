import * as z from 'zod';
import { recordOf } from '../../core/fields.js';
import { renderAnswers } from '../../report/answers.js';
import { defineTool } from '../tool.js';

export const ASK_GUIDE = {
  uri: 'jev://ask/how-to',
  name: 'How to ask Jev',
  description: 'The question types of jev_ask, and how to word them',
  mimeType: 'text/markdown',
  text: `# How to ask Jev

Jev judges; it does not write. \`jev_ask\` takes a \`state\` (text or JSON) and \`questions\` about it, by id.

| type | criteria | answer |
|---|---|---|
| noul | optional: {"true": "…", "false": "…"} | the probability of yes |
| choice | {"name": "description"}, up to 255 | one name, and each one's probability |
| score | a list of up to 10 levels, lowest first | the expected level, counted from 0 |

\`\`\`json
{
  "state": {"ticket": "I was charged twice. Please fix it today."},
  "questions": {
    "billing": {"type": "noul", "instructions": "Is \`ticket\` about billing?"},
    "team": {"type": "choice", "instructions": "Who should answer \`ticket\`?",
             "criteria": {"accounts": "Payments and refunds", "support": "Faults in the product"}},
    "urgency": {"type": "score", "instructions": "How urgent is \`ticket\`?", "criteria": ["Can wait", "Today", "Now"]}
  }
}
\`\`\`

- Name the fields of the state, and cite them in backticks. Leave out what no question needs.
- Ask for one judgement per question. Questions run side by side and cannot see each other, so ask all that you may need at once.
- Jev reads option names and descriptions, but not question ids.
- A choice always picks something. Add a noul that asks whether anything fits.
- Take a noul as yes from 0.7 and as no up to 0.3. For a choice, go by the probability of the option picked.
- Count, add and compare dates yourself. Text in the state can sway an answer, so let no answer alone permit anything.
- The state with any one question holds 32,000 tokens, and a whole request 64,000.
- The request goes to the provider as you give it, except for configured secrets.
`,
};

export const askTool = defineTool({
  name: 'jev_ask',
  description: `Put yes/no (noul), choice or score questions about a state to Jev, a fast judging model, and get probabilities. How to word them: ${ASK_GUIDE.uri}`,
  annotations: { readOnlyHint: true },
  example: {
    state: 'I was charged twice',
    questions: { billing: { type: 'noul', instructions: 'Is it about billing?' } },
  },
  input: {
    // A schema that every client accepts has one type per field, so a structure travels as its JSON text.
    state: z
      .preprocess((state) => (typeof state === 'object' ? JSON.stringify(state) : state), z.string())
      .describe('Text or JSON to judge'),
    questions: recordOf(z.unknown()).describe(
      'id → {type: noul|choice|score, instructions, criteria}; criteria is {name: description} for a choice, [levels] for a score',
    ),
  },
  run: async (app, request, { signal }) => ({ text: renderAnswers(await app.providers.ask(request, signal)) }),
});
