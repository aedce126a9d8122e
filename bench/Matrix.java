import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;
import org.apache.avro.SchemaCompatibility.SchemaCompatibilityType;

/** Matrix FILE...: for each line of input, parses the files and checks every pair. Prints milliseconds and passes. */
public class Matrix {
  public static void main(String[] args) throws Exception {
    List<String> texts = new ArrayList<>();
    for (String file : args) texts.add(Files.readString(Path.of(file)));
    for (Scanner input = new Scanner(System.in); input.hasNextLine(); input.nextLine()) {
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
