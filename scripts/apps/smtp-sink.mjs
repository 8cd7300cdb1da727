// An SMTP server on the loopback port in its argument. It delivers nothing, and appends each message to sent.jsonl.
import { appendFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';

function receive(socket) {
  let recipients = [];
  let lines;
  const answer = (line) => socket.write(`${line}\r\n`);
  answer('220 sink');
  createInterface({ input: socket, crlfDelay: Number.POSITIVE_INFINITY }).on('line', (line) => {
    if (lines && line !== '.') return lines.push(line);
    if (lines) {
      appendFileSync('sent.jsonl', `${JSON.stringify({ recipients, text: lines.join('\n') })}\n`);
      [recipients, lines] = [[], undefined];
    }
    if (line.startsWith('RCPT')) recipients.push(line.match(/<(.*)>/)[1]);
    if (line === 'DATA') lines = [];
    answer({ DATA: '354 go on', QUIT: '221 bye' }[line] ?? '250 ok');
  });
}

createServer(receive).listen(Number(process.argv[2]), '127.0.0.1');
