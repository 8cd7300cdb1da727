import type { OtherNames } from '../core/near-names.js';

/** What Playwright and its MCP server call the checks. A tool's name comes without `browser_`. */
export const OTHER_CHECK_NAMES: OtherNames = [
  [
    'text_contains',
    'text contains text_visible text_present has_text to_have_text to_contain_text verify_text_visible',
  ],
  ['text_absent', 'text_gone text_not_contains not_contains no_text'],
  ['element_exists', 'exists visible element_visible to_be_visible verify_element_visible'],
  ['element_gone', 'gone hidden element_absent element_hidden to_be_hidden'],
  ['url_matches', 'url url_equals to_have_url'],
  ['title_matches', 'title title_contains title_equals to_have_title'],
  ['value_equals', 'value to_have_value verify_value'],
  ['checked', 'to_be_checked is_checked'],
  ['count_at_least', 'count to_have_count'],
  ['looks_like', 'screenshot visual snapshot to_have_screenshot to_match_snapshot'],
  ['no_errors', 'no_console_errors console_clean'],
  ['request_sent', 'request request_made wait_for_request'],
  ['js', 'eval evaluate script'],
];
