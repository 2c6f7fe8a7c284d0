// jars: poi commons-collections4 commons-codec commons-math3
// stress-interval: 20000
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import org.apache.poi.hssf.usermodel.HSSFWorkbook;
import org.apache.poi.ss.usermodel.DataFormatter;
import org.apache.poi.ss.usermodel.Row;
import org.apache.poi.ss.usermodel.Sheet;
import org.apache.poi.ss.usermodel.Workbook;
import org.apache.poi.ss.usermodel.WorkbookFactory;


/** Writes a spreadsheet, reads it back and evaluates its formulas. */
public class PoiWork {
    public static void main(String[] args) throws Exception {
        try (Workbook book = new HSSFWorkbook()) {
            Sheet sheet = book.createSheet("Sums");
            for (int i = 0; i < 50; i++) {
                Row row = sheet.createRow(i);
                row.createCell(0).setCellValue(i * 1.5);
                row.createCell(1).setCellFormula("ROUND(SUM(A1:A" + (i + 1) + ") * SQRT(2), 3) & \" é\"");
            }
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            book.write(bytes);
            try (Workbook copy = WorkbookFactory.create(new ByteArrayInputStream(bytes.toByteArray()))) {
                System.out.println(new DataFormatter().formatCellValue(copy.getSheetAt(0).getRow(49).getCell(1),
                        copy.getCreationHelper().createFormulaEvaluator()));
            }
        }
    }
}
