/** A plain Django project with no word of pytest. `published` should count the posts that are not drafts. */
export const djangoProject = {
  'manage.py': `
    import os, sys
    from django.core.management import execute_from_command_line

    if __name__ == "__main__":
        os.environ.setdefault("DJANGO_SETTINGS_MODULE", "settings")
        execute_from_command_line(sys.argv)`,
  'settings.py': `
    SECRET_KEY = "unused"
    INSTALLED_APPS = ["blog"]
    DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "site.db"}}`,
  'blog/__init__.py': '',
  'blog/models.py': `
    from django.db import models

    class Post(models.Model):
        draft = models.BooleanField()

    def published():
        return Post.objects.filter(draft=True).count()`,
  'blog/tests.py': `
    from django.test import TestCase
    from .models import Post, published

    class Posts(TestCase):
        def test_published(self):
            Post.objects.create(draft=False)
            self.assertEqual(published(), 1)

        def test_none(self):
            self.assertEqual(published(), 0)`,
};
