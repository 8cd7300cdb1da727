<?php
// Installs WordPress in ./site with a small blog. The argument is the first user's password.
define('WP_INSTALLING', true);
require 'site/wp-load.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';

wp_install('Harbour News', 'boss', 'boss@example.test', false, '', $argv[1]);
wp_set_current_user(1);
update_option('show_avatars', 0);
update_option('permalink_structure', '');
update_option('default_pingback_flag', 0);
// The owner has been here before, and has closed the editor's tour.
update_user_meta(1, 'wp_persisted_preferences', ['core/edit-post' => ['welcomeGuide' => false], '_modified' => gmdate('c')]);

foreach (['ann', 'anna', 'bob'] as $login) {
  wp_insert_user(['user_login' => $login, 'user_pass' => $argv[1], 'user_email' => "$login@example.test", 'role' => 'author']);
}
$categories = array_map('wp_create_category', ['Events', 'Recipes', 'Travel']);
foreach (['ferry', 'festival', 'weather'] as $tag) wp_create_tag($tag);

for ($n = 1; $n <= 24; $n++) {
  wp_insert_post([
    'import_id' => 100 + $n,
    'post_title' => "Bulletin $n",
    'post_content' => "<!-- wp:paragraph -->\n<p>Notes from week $n.</p>\n<!-- /wp:paragraph -->",
    'post_status' => 'publish',
    'post_date' => sprintf('2025-03-%02d 09:00:00', $n),
    'post_category' => [$categories[$n % 6 ? 0 : 1]],
  ]);
}
foreach (['About', 'Contact', 'Prices'] as $index => $title) {
  wp_insert_post(['import_id' => 201 + $index, 'post_title' => $title, 'post_type' => 'page', 'post_status' => 'publish']);
}
foreach (['Maya' => 'When does the ferry leave?', 'Omar' => 'Lovely photos.', 'Pia' => 'Is there parking?'] as $author => $text) {
  wp_insert_comment(['comment_post_ID' => 101, 'comment_author' => $author, 'comment_content' => $text, 'comment_approved' => 0]);
}
set_theme_mod('nav_menu_locations', ['primary' => wp_create_nav_menu('Main')]);
