// What common icons mean, so that "the settings button" finds a cog, and "the gear icon" does too.

/** Each entry lists the names of one picture, then what it stands for. */
const ICONS: [pictures: string, meanings: string][] = [
  ['bars|hamburger|burger|navicon|menu|three bars|☰|≡', 'main menu|navigation menu|hamburger menu'],
  ['cog|cogs|gear|gears|cogwheel|settings|⚙', 'preferences'],
  ['trash|trash can|trashcan|bin|garbage|dustbin|delete|🗑', 'remove'],
  ['pencil|pen|pen to square|pencil square|square pen|edit|✎|✏', ''],
  ['magnifier|magnify|magnifying glass|loupe|search|🔍|🔎', 'find'],
  ['x|xmark|x mark|times|cross|close|×|✕|✖', 'dismiss'],
  ['plus|add|+|＋', ''],
  [
    'ellipsis|dots|three dots|kebab|more|more vert|more horiz|⋮|⋯|…',
    'more options|more actions|overflow menu|kebab menu',
  ],
  ['bell|notification|notifications|🔔', 'alerts'],
  ['house|home|🏠', ''],
  ['floppy|floppy disk|diskette|save|💾', ''],
  ['printer|print|🖨', ''],
  ['funnel|filter', 'filters'],
  ['paperclip|paper clip|attach|attachment|attach file|📎', ''],
  ['paper plane|send', ''],
  ['question|question mark|help|?', ''],
  ['info|information|ℹ', ''],
  ['refresh|reload|↻|⟳', ''],
  ['cart|shopping cart|basket|shopping basket|🛒', ''],
  ['user|person|avatar|account', 'profile|user menu|account menu'],
  ['envelope|mail|email|✉', ''],
  ['star|★|☆|⭐', 'favourite|favorite'],
  ['heart|♥|♡|❤', 'like|favourite|favorite'],
  ['thumbs up|thumb up|👍', 'like'],
  ['thumbtack|pushpin|pin|📌', ''],
  ['eye|👁', 'view|show|preview'],
  ['copy|content copy', ''],
  ['check|checkmark|check mark|tick|✓|✔', ''],
  ['sign out|log out|logout|right from bracket', ''],
  ['flag|⚑|🚩', ''],
];
/** Words for how a picture is drawn, as in "trash-alt" and "ellipsis-vertical". */
const STYLE =
  / (?:alt|o|v|h|vertical|horizontal|fill|filled|outlined?|solid|circle|round(?:ed)?|lg|\d+)\b|^circle |\ufe0f/g;

const WORDS_BY_PICTURE = new Map(
  ICONS.flatMap(([pictures, meanings]) => {
    const words = `${pictures}|${meanings}`.split('|').filter(Boolean);
    return pictures.split('|').map((picture) => [picture, words] as const);
  }),
);

/** The words that an icon with this sign goes by, in lower case. */
export function meaningsOf(sign: string): readonly string[] {
  const picture = sign.toLowerCase().replace(STYLE, '');
  return WORDS_BY_PICTURE.get(picture) ?? [picture];
}
