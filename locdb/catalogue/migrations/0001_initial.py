import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.contrib.postgres.search
import django.db.models.deletion
from django.db import migrations, models

# Compressing the evidence is much of a load's time. A server built without LZ4 keeps its slower default.
QUICK_COMPRESSION = """
DO $$ BEGIN
    ALTER TABLE catalogue_proteindetail
        ALTER sequence SET COMPRESSION lz4, ALTER record_json SET COMPRESSION lz4,
        ALTER prediction_json SET COMPRESSION lz4, ALTER curated_json SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN NULL;
END $$
"""


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Build",
            fields=[
                (
                    "id",
                    models.AutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID"),
                ),
                ("proteome", models.TextField(db_index=True)),
                ("organism", models.TextField()),
                ("group", models.TextField()),
                ("method", models.TextField()),
                ("protein_count", models.IntegerField(default=0)),
                ("fingerprint", models.TextField(db_index=True)),
                ("predictor", models.JSONField(default=dict)),
                ("sources", models.JSONField(default=list)),
                ("report", models.JSONField(default=dict)),
                ("files", models.JSONField(default=list)),
                ("created", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Protein",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("proteome", models.TextField()),
                ("accession", models.TextField(db_collation="C")),
                ("entry_name", models.TextField()),
                ("name", models.TextField()),
                ("gene", models.TextField()),
                (
                    "synonyms",
                    django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), size=None),
                ),
                ("organism", models.TextField()),
                ("reviewed", models.BooleanField(null=True)),
                ("length", models.IntegerField()),
                ("sequence_digest", models.BigIntegerField()),
                ("status", models.TextField()),
                ("group", models.TextField()),
                ("location", models.TextField()),
                (
                    "locations",
                    django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), size=None),
                ),
                ("reliability_index", models.SmallIntegerField(null=True)),
                ("expected_accuracy", models.FloatField(null=True)),
                ("basis", models.TextField()),
                ("in_training_set", models.BooleanField()),
                ("subnuclear_location", models.TextField()),
                (
                    "subnuclear_locations",
                    django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), size=None),
                ),
                ("subnuclear_reliability_index", models.SmallIntegerField(null=True)),
                (
                    "notes",
                    django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), size=None),
                ),
                (
                    "probabilities",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.FloatField(null=True), size=None
                    ),
                ),
                (
                    "reliabilities",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.SmallIntegerField(), size=None
                    ),
                ),
                (
                    "predicted",
                    django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), size=None),
                ),
                (
                    "curated",
                    django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), size=None),
                ),
                (
                    "experimental",
                    django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), size=None),
                ),
                ("multiple", models.BooleanField()),
                (
                    "go_terms",
                    django.contrib.postgres.fields.ArrayField(base_field=models.IntegerField(), size=None),
                ),
                ("words", django.contrib.postgres.search.SearchVectorField()),
                (
                    "build",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        to="catalogue.build",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Word",
            fields=[
                ("word", models.TextField(db_collation="C", primary_key=True, serialize=False)),
            ],
        ),
        migrations.CreateModel(
            name="BuildCount",
            fields=[
                ("id", models.BigAutoField(primary_key=True, serialize=False)),
                ("compartment", models.TextField()),
                ("reliability_index", models.SmallIntegerField()),
                ("curated", models.BooleanField()),
                ("experimental", models.BooleanField()),
                ("multiple", models.BooleanField()),
                ("proteins", models.BigIntegerField()),
                ("taxon_id", models.IntegerField(db_index=True, null=True)),
                (
                    "build",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="counts",
                        to="catalogue.build",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["compartment", "build"], name="buildcount_compartment")],
            },
        ),
        migrations.CreateModel(
            name="GoTerm",
            fields=[
                ("id", models.IntegerField(primary_key=True, serialize=False)),
                ("name", models.TextField()),
                (
                    "words",
                    django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), size=None),
                ),
            ],
            options={
                "indexes": [django.contrib.postgres.indexes.GinIndex(fields=["words"], name="goterm_words")],
            },
        ),
        migrations.CreateModel(
            name="ProteinDetail",
            fields=[
                (
                    "protein",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        primary_key=True,
                        related_name="detail",
                        serialize=False,
                        to="catalogue.protein",
                    ),
                ),
                ("sequence", models.TextField()),
                ("record_json", models.TextField()),
                ("prediction_json", models.TextField()),
                ("curated_json", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Placement",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "compartment",
                        "protein_id",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("compartment", models.TextField(db_collation="C")),
                ("reliability_index", models.SmallIntegerField()),
                ("curated", models.BooleanField()),
                ("experimental", models.BooleanField()),
                (
                    "protein",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="placements",
                        to="catalogue.protein",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Release",
            fields=[
                (
                    "id",
                    models.AutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID"),
                ),
                ("name", models.TextField(unique=True)),
                ("protein_count", models.BigIntegerField(default=0)),
                ("proteome_count", models.IntegerField(default=0)),
                ("files", models.JSONField(default=list)),
                ("is_demo", models.BooleanField(default=False)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("published_at", models.DateTimeField(null=True)),
                ("builds", models.ManyToManyField(related_name="releases", to="catalogue.build")),
                (
                    "previous",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="catalogue.release",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ReleaseCount",
            fields=[
                ("id", models.BigAutoField(primary_key=True, serialize=False)),
                ("compartment", models.TextField()),
                ("reliability_index", models.SmallIntegerField()),
                ("curated", models.BooleanField()),
                ("experimental", models.BooleanField()),
                ("multiple", models.BooleanField()),
                ("proteins", models.BigIntegerField()),
                (
                    "release",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="counts",
                        to="catalogue.release",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Taxon",
            fields=[
                ("id", models.IntegerField(primary_key=True, serialize=False)),
                ("name", models.TextField()),
                ("parent_id", models.IntegerField(db_index=True, null=True)),
                (
                    "lineage",
                    django.contrib.postgres.fields.ArrayField(base_field=models.IntegerField(), size=None),
                ),
            ],
            options={
                "indexes": [
                    django.contrib.postgres.indexes.GinIndex(fields=["lineage"], name="taxon_lineage")
                ],
            },
        ),
        migrations.AddField(
            model_name="protein",
            name="taxon",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                to="catalogue.taxon",
            ),
        ),
        migrations.AddField(
            model_name="build",
            name="taxon",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, to="catalogue.taxon"
            ),
        ),
        migrations.CreateModel(
            name="Identifier",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "key",
                        "protein_id",
                        "kind",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("key", models.TextField(db_collation="C")),
                (
                    "kind",
                    models.TextField(
                        choices=[
                            ("accession", "Accession"),
                            ("secondary", "Secondary"),
                            ("entry-name", "Entry Name"),
                            ("gene", "Gene"),
                            ("synonym", "Synonym"),
                            ("cross-reference", "Cross Reference"),
                        ]
                    ),
                ),
                (
                    "protein",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="identifiers",
                        to="catalogue.protein",
                    ),
                ),
            ],
            options={
                "indexes": [
                    django.contrib.postgres.indexes.BrinIndex(
                        autosummarize=True, fields=["protein"], name="identifier_protein"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Pointer",
            fields=[
                ("id", models.BooleanField(default=True, primary_key=True, serialize=False)),
                (
                    "release",
                    models.OneToOneField(on_delete=django.db.models.deletion.PROTECT, to="catalogue.release"),
                ),
            ],
            options={
                "constraints": [models.CheckConstraint(condition=models.Q(("id", True)), name="one_pointer")],
            },
        ),
        migrations.AddIndex(
            model_name="protein",
            index=models.Index(fields=["accession", "id"], name="protein_accession"),
        ),
        migrations.AddIndex(
            model_name="protein",
            index=models.Index(fields=["build", "id"], name="protein_build"),
        ),
        migrations.AddIndex(
            model_name="protein",
            index=models.Index(fields=["taxon", "id"], name="protein_taxon"),
        ),
        migrations.AddIndex(
            model_name="protein",
            index=models.Index(fields=["sequence_digest"], name="protein_sequence"),
        ),
        migrations.AddIndex(
            model_name="protein",
            index=django.contrib.postgres.indexes.GinIndex(fields=["words"], name="protein_words"),
        ),
        migrations.AddIndex(
            model_name="protein",
            index=django.contrib.postgres.indexes.GinIndex(fields=["go_terms"], name="protein_go_terms"),
        ),
        migrations.RunSQL([QUICK_COMPRESSION], migrations.RunSQL.noop),
    ]
