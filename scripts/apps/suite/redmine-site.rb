# Runs Debian's Redmine on the folder in ARGV[0]. With a port it seeds and serves; without, it makes the empty database.
require 'fileutils'
require 'webrick'

folder, port = ARGV
%w[config files log tmp public].each { |name| FileUtils.mkdir_p("#{folder}/#{name}") }
File.write("#{folder}/config/database.yml", "production:\n  adapter: sqlite3\n  database: #{folder}/db.sqlite\n  timeout: 5000\n")
File.write("#{folder}/config/secret_key.txt", 'a' * 64)
File.write("#{folder}/config/configuration.yml", "production:\n  email_delivery:\n    delivery_method: :test\n")
# Debian looks an instance up by name under /usr/share/redmine/instances.
ENV.update('RAILS_ENV' => 'production', 'RAILS_SERVE_STATIC_FILES' => '1', 'REDMINE_INSTANCE' => "../../../..#{folder}")
Dir.chdir('/usr/share/redmine')
require '/usr/share/redmine/config/environment'

unless port
  ActiveRecord::Base.connection.migration_context.migrate
  exit
end

ActiveRecord::Base.transaction do
  Redmine::DefaultData::Loader.load('en')
  Setting.notified_events = []
  Setting.gravatar_enabled = '0'
  boss = User.current = User.find_by!(login: 'admin')
  boss.update!(login: 'boss', firstname: 'Bo', lastname: 'Smith', password: ENV.fetch('PASSWORD'), must_change_passwd: false)
  people = ['Ann Lee', 'Anna Leeds', 'Bob Stone', 'Carol Diaz'].map(&:split).map do |first, last|
    User.create!(login: first.downcase, firstname: first, lastname: last, mail: "#{first.downcase}@example.test")
  end
  project = Project.create!(name: 'Website', identifier: 'website')
  developer = Role.find_by!(name: 'Developer')
  [boss, *people.first(3)].each { |user| Member.create!(project: project, principal: user, roles: [developer]) }
  %w[1.0 1.1].each { |name| Version.create!(project: project, name: name) }
  (1..30).each do |number|
    tracker, kind = (number % 5).zero? ? %w[Feature Idea] : %w[Bug Crash]
    Issue.create!(project: project, author: boss, tracker: Tracker.find_by!(name: tracker), subject: "#{kind} in module #{number}")
  end
end
User.current = nil
Rack::Handler::WEBrick.run(Rails.application, Host: '127.0.0.1', Port: port, AccessLog: [])
