// What a Go program needs of Windows, and Wine 8 lacks. Go's runtime loads this library as it starts.
#include <windows.h>

BOOLEAN WINAPI SystemFunction036(PVOID buffer, ULONG length);

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE buffer, SIZE_T length) { return SystemFunction036(buffer, length); }

// os.RemoveAll tries a newer way to delete, and takes the older one where Windows answers
// "not supported". Wine answers "not implemented", so this takes its place among ntdll's exports.
static LONG(WINAPI *original)(HANDLE, PVOID, PVOID, ULONG, ULONG);

static LONG WINAPI setInformation(HANDLE file, PVOID block, PVOID information, ULONG length, ULONG class) {
  const LONG notImplemented = 0xC0000002, notSupported = 0xC00000BB;
  LONG status = original(file, block, information, length, class);
  return status == notImplemented ? notSupported : status;
}

BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, PVOID reserved) {
  if (reason != DLL_PROCESS_ATTACH) return TRUE;
  char *ntdll = (char *)GetModuleHandleA("ntdll");
  IMAGE_NT_HEADERS *headers = (void *)(ntdll + ((IMAGE_DOS_HEADER *)ntdll)->e_lfanew);
  IMAGE_EXPORT_DIRECTORY *exports = (void *)(ntdll + headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_EXPORT].VirtualAddress);
  DWORD *offset = (void *)(ntdll + exports->AddressOfFunctions), protection;
  original = (void *)GetProcAddress((HMODULE)ntdll, "NtSetInformationFile");
  while (ntdll + *offset != (char *)original) offset++;
  VirtualProtect(offset, sizeof *offset, PAGE_READWRITE, &protection);
  *offset = (char *)setInformation - ntdll;
  VirtualProtect(offset, sizeof *offset, protection, &protection);
  return ntdll + *offset == (char *)setInformation; // an export reaches only 4 GB past ntdll
}
