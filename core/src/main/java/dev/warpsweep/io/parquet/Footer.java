package dev.warpsweep.io.parquet;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.LogicalTypes;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/** What the writer and the reader agree on about the end of a file. */
final class Footer {
  static final byte[] MAGIC = "PAR1".getBytes(StandardCharsets.US_ASCII);

  /** The footer's length and the magic number. */
  static final int TAIL_BYTES = 8;

  private Footer() {}

  static Type physical(Column.Type type) {
    return switch (type) {
      case INT -> Type.INT32;
      case LONG -> Type.INT64;
      case DOUBLE -> Type.DOUBLE;
      case BOOLEAN -> Type.BOOLEAN;
      case TEXT -> Type.BYTE_ARRAY;
    };
  }

  static SchemaElement element(Column.Field field) {
    SchemaElement element = new SchemaElement(field.name()).setType(physical(field.type()));
    element.setRepetition_type(
        field.optional() ? FieldRepetitionType.OPTIONAL : FieldRepetitionType.REQUIRED);
    if (field.type() == Column.Type.TEXT) {
      element.setConverted_type(ConvertedType.UTF8).setLogicalType(LogicalTypes.UTF8);
    }
    return element;
  }

  static Column.Field field(SchemaElement element) throws IOException {
    for (Column.Type type : Column.Type.values()) {
      if (physical(type) == element.type) {
        boolean optional = element.repetition_type == FieldRepetitionType.OPTIONAL;
        return new Column.Field(element.name, type, optional);
      }
    }
    throw new IOException("column " + element.name + " has a type that warpsweep never writes");
  }
}
