import { quote } from '../../../core/text.js';
import { type Cell, cellOf, isFilled, refuse, requireSize, type Sheet, type SheetRow } from './sheet.js';

const SPREADSHEET_ERROR = /^(?:#(?:N\/A|REF!|VALUE!|DIV\/0!|NAME\?|NUM!|NULL!|SPILL!|CALC!)|Err:5\d\d|#{5,})$/;
/** How a spreadsheet saves a long number, such as a bar code, once it has dropped the last digits. */
const SHORTENED_NUMBER = /^\d[.,]\d+E\+[1-9]\d$/;

function csvCell(field: string): Cell {
  // Exports write ="007" and '=1+1 to make a spreadsheet keep the text as it is.
  const cell = cellOf(field.replace(/^="([^"]*)"$/, '$1').replace(/^'(?=[=+@-])/, ''));
  if (SPREADSHEET_ERROR.test(cell.text)) return { ...cell, fault: `holds the error ${cell.text}` };
  if (SHORTENED_NUMBER.test(cell.text))
    return { ...cell, fault: `holds ${quote(cell.text)}, a number whose last digits a spreadsheet has dropped` };
  return cell;
}

export async function readCsv(given: string): Promise<Sheet> {
  const { Papa } = await import('./parsers.js');
  // Files that were joined or edited on two systems mix their line ends.
  const text = given.replace(/\r\n?/g, '\n');
  // Empty lines mislead the library's choice of separator, but they count in the rows' numbers.
  const { delimiter } = Papa.parse(text, { preview: 1, skipEmptyLines: 'greedy' }).meta;
  const rows: SheetRow[] = [];
  let number = 0;
  Papa.parse<string[]>(text, {
    delimiter,
    step({ data, errors }) {
      number++;
      if (errors.length)
        refuse(
          `row ${number} has a quotation mark that is not closed, so the rows after it cannot be told apart`,
          'Put the cell in quotation marks, and double each one inside it',
        );
      if (!data.some((field) => field.trim())) return;
      requireSize(rows.length, data.findLastIndex((field) => field.trim()) + 1);
      const cells = data.map(csvCell);
      if (cells.some(isFilled)) rows.push({ number, cells });
    },
  });
  return { rows };
}
