"""Fills the news site. News is page 4, Archive is page 5, and Story N is page 5 + N."""
from django.contrib.auth.models import User

from home.models import Article, Author, HomePage, Section

for login in ["ann", "anna", "bob"]:
    User.objects.create_user(login, f"{login}@example.test", first_name=login.title(), last_name="Smith")
for name in ["Maya Ortiz", "Omar Haddad", "Pia Berg"]:
    Author.objects.create(name=name)

home = HomePage.objects.get()
news = home.add_child(instance=Section(title="News"))
home.add_child(instance=Section(title="Archive"))
for number in range(1, 13):
    news.add_child(instance=Article(title=f"Story {number}")).save_revision().publish()
