"""The page types and the snippet of a small news site. This replaces home/models.py in a new Wagtail project."""
from django.db import models
from modelcluster.contrib.taggit import ClusterTaggableManager
from modelcluster.fields import ParentalKey
from taggit.models import TaggedItemBase
from wagtail import blocks
from wagtail.fields import RichTextField, StreamField
from wagtail.models import Page
from wagtail.snippets.models import register_snippet


class HomePage(Page):
    parent_page_types = ["wagtailcore.Page"]


@register_snippet
class Author(models.Model):
    name = models.CharField(max_length=80)
    email = models.EmailField(blank=True)

    def __str__(self):
        return self.name


class Section(Page):
    subpage_types = ["Article"]


class ArticleTag(TaggedItemBase):
    content_object = ParentalKey("Article", related_name="tagged_items", on_delete=models.CASCADE)


class Article(Page):
    date = models.DateField(null=True, blank=True)
    author = models.ForeignKey(Author, null=True, blank=True, on_delete=models.SET_NULL)
    intro = RichTextField(blank=True)
    body = StreamField([("heading", blocks.CharBlock()), ("quote", blocks.BlockQuoteBlock())], blank=True)
    tags = ClusterTaggableManager(through=ArticleTag, blank=True)

    content_panels = Page.content_panels + ["date", "author", "intro", "body", "tags"]
    subpage_types = []
