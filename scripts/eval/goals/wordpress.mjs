import { anyOf, click, goal, select, selectFromMany, sql, toggle, type } from '../app-goal.mjs';

const option = (name) => `(select option_value from wp_options where option_name = '${name}')`;
const meta = (key) => `(select meta_value from wp_usermeta where user_id = ID and meta_key = '${key}')`;

export const goals = [
  goal(
    '/wp-admin/',
    "Our slogan is now Boats, tides and more since 1962, and we're on Lisbon time",
    [
      click('"Settings"'),
      type('Tagline', 'Boats, tides and more since 1962'),
      selectFromMany('Timezone', 'Lisbon'),
      click('Save Changes'),
    ],
    sql(
      `select ${option('blogdescription')}, ${option('timezone_string')}`,
      'Boats, tides and more since 1962|Europe/Lisbon',
    ),
  ),
  goal(
    '/wp-admin/edit-comments.php',
    'Answer Maya: 9:15 a.m. daily, or ring +44 20 7946 0958 to check',
    [
      click('Reply', 'Maya'),
      type('"Comment"', '9:15 a.m. daily, or ring +44 20 7946 0958 to check'),
      click('Approve and Reply'),
    ],
    sql(
      'select p.comment_author, c.comment_content from wp_comments c join wp_comments p on p.comment_ID = c.comment_parent',
      'Maya|9:15 a.m. daily, or ring +44 20 7946 0958 to check',
    ),
    { consent: true },
  ),
  goal(
    '/wp-admin/users.php',
    'Set up an editor account mjdiaz for María José Díaz (mj.diaz@example.test)',
    [
      click('"Add New" in "Users'),
      type('Username', 'mjdiaz'),
      type('Email', 'mj.diaz@example.test'),
      type('First Name', 'María José'),
      type('Last Name', 'Díaz'),
      select('"Editor"'),
      click('"Add New User"'),
    ],
    sql(
      `select user_email, ${meta('first_name')}, ${meta('last_name')}, ${meta('wp_capabilities')} from wp_users where user_login = 'mjdiaz'`,
      'mj.diaz@example.test|María José|Díaz|a:1:{s:6:"editor";b:1;}',
    ),
  ),
  goal(
    '/wp-admin/users.php',
    'demote ann to contributor',
    [toggle('"Select ann"'), anyOf(select('"Contributor"')), anyOf(click('"Change"'))],
    sql(`select user_login from wp_users where ${meta('wp_capabilities')} like '%contributor%'`, 'ann'),
  ),
  goal(
    '/wp-admin/',
    'Under Travel I want a subcategory Day trips (under £20)',
    [
      click('link "Posts"'),
      click('link "Categories"'),
      type('"Name"', 'Day trips (under £20)'),
      select('Travel', 'Parent'),
      click('"Add New Category"'),
    ],
    sql(
      "select p.name from wp_terms t join wp_term_taxonomy using (term_id) join wp_terms p on p.term_id = parent where t.name = 'Day trips (under £20)'",
      'Travel',
    ),
  ),
  goal(
    '/wp-admin/edit.php',
    'Bin the post from March 17th',
    [click('Trash', 'Bulletin 17')],
    sql("select ID from wp_posts where post_status = 'trash' and post_type = 'post'", '117'),
    { consent: true },
  ),
];
