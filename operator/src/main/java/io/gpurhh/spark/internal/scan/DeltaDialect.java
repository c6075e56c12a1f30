package io.gpurhh.spark.internal.scan;

import io.gpurhh.internal.parquet.UndecodableException;
import io.gpurhh.spark.internal.compat.BuiltFor;
import io.gpurhh.spark.internal.compat.Members;
import io.gpurhh.spark.internal.compat.Scala;
import io.gpurhh.spark.internal.scan.Split.Origin;
import io.gpurhh.spark.internal.spi.Reasons;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.function.Failable;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.delta.DeltaParquetFileFormat;
import org.apache.spark.sql.delta.RowIndexFilterType;
import org.apache.spark.sql.delta.actions.DeletionVectorDescriptor;
import org.apache.spark.sql.delta.deletionvectors.StoredBitmap;
import org.apache.spark.sql.delta.sources.DeltaSQLConf;
import org.apache.spark.sql.delta.storage.dv.DeletionVectorStore$;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.collection.immutable.Seq;

/**
 * Delta Lake's files: columns under other names or ids, and deletion vectors. Only it, {@link
 * DeltaChoices} and {@link DeltaFileIndex} may mention Delta's classes.
 */
record DeltaDialect(DeltaParquetFileFormat format) implements Dialect {

  /**
   * The features for readers that change nothing of how a data file is read, or that are followed
   * here.
   */
  private static final Set<String> KNOWN_FEATURES =
      Set.of(
          "catalogManaged",
          "columnMapping",
          "deletionVectors",
          "timestampNtz",
          "typeWidening",
          "typeWidening-preview",
          "v2Checkpoint",
          "vacuumProtocolCheck",
          "variantShredding",
          "variantShredding-preview",
          "variantType",
          "variantType-preview");

  static Dialect of(FileFormat format) {
    return new DeltaDialect((DeltaParquetFileFormat) format);
  }

  static void checkVersion(Reasons reasons) {
    OptionalLibrary.checkVersion(
        "Delta Lake", io.delta.package$.MODULE$.VERSION(), BuiltFor.DELTA, reasons);
  }

  @Override
  public void check(FileSourceScanExec scan, Reasons reasons) {
    checkVersion(reasons);
    if (!reasons.isEmpty()) {
      return;
    }

    Scala.list(format.protocol().readerFeatureNames()).stream()
        .filter(feature -> !KNOWN_FEATURES.contains(feature))
        .forEach(feature -> reasons.add("the table feature " + feature + " is unknown"));
    if (format.isCDCRead()) {
      reasons.add("it reads a change data feed");
    }
    // Delta then counts rows itself, from the start of whatever its reader is handed.
    List<String> columns = List.of(scan.requiredSchema().fieldNames());
    boolean usesSparksPositions =
        (Boolean)
            ((Option<?>) Members.find(format, "useMetadataRowIndexOpt").orElse(Option.empty()))
                .getOrElse(
                    () ->
                        scan.conf()
                            .getConf(DeltaSQLConf.DELETION_VECTORS_USE_METADATA_ROW_INDEX()));
    if (columns.contains(DeltaParquetFileFormat.ROW_INDEX_COLUMN_NAME())
        || (columns.contains(DeltaParquetFileFormat.IS_ROW_DELETED_COLUMN_NAME())
            && !usesSparksPositions)) {
      reasons.add(DeltaSQLConf.DELETION_VECTORS_USE_METADATA_ROW_INDEX().key() + " is false");
    }
  }

  @Override
  public StructType stored(StructType columns) {
    return format.prepareSchemaForRead(columns);
  }

  @Override
  @SuppressWarnings("unchecked") // The method is private, and known in this release line.
  public Seq<Filter> stored(Seq<Filter> filters) {
    // Delta logs an error for a filter on a column that it has no mapping for.
    Seq<Filter> mapped =
        Scala.seq(
            Scala.list(filters).stream()
                .filter(
                    filter ->
                        !List.of(filter.references())
                            .contains(DeltaParquetFileFormat.IS_ROW_DELETED_COLUMN_NAME()))
                .toList());
    return (Seq<Filter>)
        Failable.call(
            () ->
                MethodUtils.invokeMethod(
                    format,
                    true,
                    "prepareFiltersForRead",
                    new Object[] {mapped},
                    new Class<?>[] {Seq.class}));
  }

  @Override
  public Origin originOf(StructField column) {
    return column.name().equals(DeltaParquetFileFormat.IS_ROW_DELETED_COLUMN_NAME())
        ? Origin.DELETED
        : Dialect.super.originOf(column);
  }

  @Override
  public long[] deletedPositions(PartitionedFile file, Configuration hadoop)
      throws UndecodableException {
    Map<String, Object> notes = Scala.javaMap(file.otherConstantMetadataColumnValues());
    Object vector = notes.get(DeltaParquetFileFormat.FILE_ROW_INDEX_FILTER_ID_ENCODED());
    Object meaning = notes.get(DeltaParquetFileFormat.FILE_ROW_INDEX_FILTER_TYPE());
    if (vector == null && meaning == null) {
      return new long[0];
    } else if (!(vector instanceof String encoded) || meaning != RowIndexFilterType.IF_CONTAINED) {
      throw new UndecodableException("its deletion vector is of the kind " + meaning);
    } else {
      return StoredBitmap.create(
              DeletionVectorDescriptor.deserializeFromBase64(encoded),
              new Path(format.tablePath().get()))
          .load(DeletionVectorStore$.MODULE$.createInstance(hadoop))
          .toArray();
    }
  }
}
