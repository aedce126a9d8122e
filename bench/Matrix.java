import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;
import org.apache.avro.SchemaCompatibility.SchemaCompatibilityType;

/** Matrix ROUNDS FILE...: parses the files and checks every pair. Prints each round's milliseconds and passes. */
public class Matrix {
  public static void main(String[] args) throws Exception {
    List<String> texts = new ArrayList<>();
    for (int index = 1; index < args.length; index++) texts.add(Files.readString(Path.of(args[index])));
    for (int round = 0; round < Integer.parseInt(args[0]); round++) {
      long start = System.nanoTime();
      List<Schema> schemas = new ArrayList<>();
      for (String text : texts) {
        schemas.add(new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false).parse(text));
      }
      int passes = 0;
      for (Schema reader : schemas) {
        for (Schema writer : schemas) {
          var answer = SchemaCompatibility.checkReaderWriterCompatibility(reader, writer).getType();
          if (answer == SchemaCompatibilityType.COMPATIBLE) passes++;
        }
      }
      System.out.println((System.nanoTime() - start) / 1e6 + " " + passes);
    }
  }
}
