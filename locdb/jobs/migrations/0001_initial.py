import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import locdb.lists.models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.AutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID"),
                ),
                (
                    "token",
                    models.TextField(db_collation="C", default=locdb.lists.models.new_token, unique=True),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("expires", models.DateTimeField(db_index=True, default=locdb.lists.models.expiry)),
                ("method", models.TextField()),
                ("taxon", models.IntegerField(null=True)),
                ("fingerprint", models.TextField()),
                (
                    "status",
                    models.TextField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        default="queued",
                    ),
                ),
                ("total", models.IntegerField(default=0)),
                ("waiting", models.IntegerField(default=0)),
                ("quick", models.BooleanField(default=True)),
                ("turn", models.DateTimeField(default=django.utils.timezone.now)),
                ("attempts", models.IntegerField(default=0)),
                ("restarts", models.IntegerField(default=0)),
                ("client", models.TextField(blank=True)),
                ("email", models.TextField(blank=True)),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("status__in", ("queued", "running"))),
                        fields=["turn"],
                        name="job_active",
                    ),
                    models.Index(
                        condition=models.Q(("email", ""), _negated=True), fields=["turn"], name="job_mail"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="JobSequence",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "job_id", "number", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("number", models.IntegerField()),
                ("record_json", models.TextField()),
                ("prediction_json", models.TextField(blank=True)),
                ("location", models.TextField(null=True)),
                (
                    "job",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sequences",
                        to="jobs.job",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
                "indexes": [
                    models.Index(
                        condition=models.Q(("location", None)),
                        fields=["job", "number"],
                        name="jobsequence_waiting",
                    )
                ],
            },
        ),
    ]
